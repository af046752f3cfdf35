"""The sentences of refusals, by message code."""

from app.engine.messages import N_
from app.i18n.language import Nn_

SENTENCES: dict[str, str | Nn_] = {
    # Rules
    # Translators: leave the four values in English, as they are typed.
    "unknown_sinking": N_("A sinking is silent, announced, named or revealed."),
    "again_needs_one_shot": N_("Another shot after a hit works only with one shot per turn."),
    "afloat_cannot_be_silent": N_(
        "With one shot for each boat afloat, a sinking cannot be silent: the smaller volley "
        "would give it away."
    ),
    "pooled_cannot_be_revealed": N_(
        "When the report does not say which shots hit, a sunk boat cannot be shown: the picture"
        " would tell."
    ),
    "fleet_unreadable": N_("Type each boat’s length, like 5 4 3 3 2."),
    "length_not_whole": N_(
        "A boat cannot be %(typed)s squares long. Use whole numbers, with a space between boats."
    ),
    "count_unreadable": N_("“%(typed)s” is not a number of boats. Use a whole number, like 2."),
    "unknown_rules": N_("That link names no rules. It may have been cut short."),
    "width_range": N_("A lake is %(least)s to %(most)s squares wide."),
    "height_range": N_("A lake is %(least)s to %(most)s squares high."),
    "fleet_size_range": N_("A fleet has %(least)s to %(most)s boats."),
    "boat_length_range": N_("A boat is %(least)s to %(most)s squares long."),
    "shots_range": N_("A turn has %(least)s to %(most)s shots, or one for each boat afloat."),
    # Translators: %(length)s is a number of squares.
    "boat_too_long": N_("A boat of %(length)s is too long for the %(width)s×%(height)s lake."),
    "fleet_too_large": N_(
        "This fleet does not fit: it covers more squares than the %(width)s×%(height)s lake has."
    ),
    "fleet_does_not_fit": N_(
        "This fleet does not fit in the %(width)s×%(height)s lake. Try a bigger lake or fewer "
        "boats."
    ),
    "fleet_does_not_fit_apart": N_(
        "This fleet does not fit in the %(width)s×%(height)s lake. Try a bigger lake, letting "
        "boats touch, or fewer boats."
    ),
    "no_fit_found": N_(
        "No way was found to fit so crowded a fleet in the %(width)s×%(height)s lake. Try a "
        "bigger lake or fewer boats."
    ),
    "no_fit_found_apart": N_(
        "No way was found to fit so crowded a fleet in the %(width)s×%(height)s lake. Try a "
        "bigger lake, letting boats touch, or fewer boats."
    ),
    # Translators: "why" is whole sentences. %(boat)s is a boat’s name, here and below.
    "no_room_from": N_("%(why)s Placed one by one, the first with no room is: %(boat)s."),
    "no_place": N_("%(boat)s: there is no place for it in this %(width)s×%(height)s lake."),
    # Translators: leave straight, bendy and the picture as they are typed.
    "unknown_shape": N_("%(boat)s: a shape is straight, bendy, or a picture like “xxx/x..”."),
    "bendy_too_long": N_("%(boat)s: a bendy boat can be up to %(most)s squares long."),
    "picture_too_large": N_("%(boat)s: its picture must fit in %(most)s×%(most)s squares."),
    "picture_disagrees": N_(
        "%(boat)s: the fleet gives its size as %(size)s, but its picture as %(given)s."
    ),
    "picture_not_joined": N_("%(boat)s: its squares must all join, by sides or corners."),
    # Translators: "why" is a whole sentence.
    "bad_island": N_("An island cannot be there. %(why)s"),
    "too_many_islands": N_(
        "Islands can cover up to a quarter of the lake. That is %(most)s here, not %(given)s."
    ),
    "drawing_is_no_boat": N_(
        "The boat that you drew can have up to %(most)s squares, all joined by sides or corners."
    ),
    "rule_book_full": N_("You can keep up to %(most)s sets of rules. Delete one first."),
    "rules_name_taken": N_("You have other rules with that name. Choose another."),
    "unknown_preset": N_("The presets are %(presets)s."),
    "width_unreadable": N_("Type the width as a number of squares, like 10."),
    "height_unreadable": N_("Type the height as a number of squares, like 10."),
    # Squares and layouts
    "square_off_the_lake": N_("That square is outside the lake."),
    # Translators: about an address, so B2 stays in Latin letters.
    "not_a_square": N_("%(typed)s is not a square. Write it like B2."),
    # Translators: B2 stays in Latin letters, here and in the next.
    "cyrillic_letter": N_("%(letter)s is a Cyrillic letter. Write the column in Latin, like B2."),
    "greek_letter": N_("%(letter)s is a Greek letter. Write the column in Latin, like B2."),
    "outside_the_lake": N_(
        "%(square)s is outside the lake, which runs from %(first)s to %(last)s."
    ),
    "wrong_boat_count": Nn_(
        "The fleet has %(num)s boat, not %(given)s.", "The fleet has %(num)s boats, not %(given)s."
    ),
    "wrong_shape_count": N_("Give one shape for each boat. Boats: %(num)s. Shapes: %(given)s."),
    "boat_not_straight": Nn_(
        "%(boat)s: it needs %(num)s square.",
        "%(boat)s: it needs %(num)s squares in a straight line.",
    ),
    "boat_not_joined": N_("%(boat)s: it needs squares that join by their sides, %(num)s in all."),
    "boat_not_as_drawn": N_("%(boat)s: it needs the shape that the rules give it."),
    "boat_on_island": N_("%(boat)s: it would lie on the island at %(square)s."),
    "fired_at_island": N_("An island cannot be fired at: %(squares)s."),
    "boats_overlap": N_("Two boats would overlap: %(first)s and %(second)s."),
    "boats_touch": N_("Two boats would touch: %(first)s and %(second)s."),
    "boat_repeats_square": N_("A boat lists the same square twice."),
    # Calling a shot
    # Translators: only Russian has Cyrillic columns.
    "call_latin_look_alike": N_(
        "%(letter)s is a Latin letter, and these columns are Cyrillic. Did you mean %(square)s?"
    ),
    "call_cyrillic_look_alike": N_(
        "%(letter)s is a Cyrillic letter, and these columns are Latin. Did you mean %(square)s?"
    ),
    "call_digit_look_alike": N_(
        "%(digit)s is a digit, and a square needs a letter. Did you mean %(square)s?"
    ),
    "call_no_such_column": N_(
        "No column has the letter %(typed)s. Write a square like %(example)s."
    ),
    "call_too_long": N_("That is too long. Type up to %(most)s characters."),
    "call_unreadable": N_("“%(typed)s” is not part of a square. Write one like %(example)s."),
    "call_needs_letter_and_number": N_(
        "“%(typed)s” is not a square. Give a letter and a number, like %(example)s."
    ),
    "call_needs_x_and_y": N_(
        "“%(typed)s” is not a square. Give two numbers, across and then up, like %(example)s."
    ),
    "call_needs_whole_numbers": N_("A square has two whole numbers, like %(example)s."),
    "call_wrong_size": Nn_(
        "Name %(num)s square, not %(given)s.", "Name %(num)s squares, not %(given)s."
    ),
    "called_twice": N_("Named more than once: %(squares)s."),
    "called_water": N_("Boats never touch, so this must be water: %(squares)s."),
    "called_water_ask": N_("This must be water: %(squares)s. Press Fire again to fire anyway."),
    # Positions
    "fleet_sunk": N_("The whole fleet is sunk, so there is nothing to fire at."),
    "impossible_reports": N_("No layout of the fleet fits all these reports."),
    "volley_repeats_square": N_("Volley %(volley)s fires at a square for the second time."),
    "volley_on_island": N_("Volley %(volley)s fires at an island."),
    "hits_do_not_add_up": N_("The hits of volley %(volley)s do not add up under these rules."),
    "sinkings_do_not_add_up": N_("The sinkings of volley %(volley)s cannot be right."),
    "damage_for_each_boat": N_("A volley's damage has one number for each boat of the fleet."),
    "more_shots_than_squares": N_("These volleys have more shots than the lake has squares."),
    "not_an_answer": N_("%(typed)s is not a shot or an answer that these rules have."),
    "bad_address_part": N_("The board cannot use %(typed)s."),
    "hits_need_boats": N_("These rules name the boat of each hit, so enter the hits on the board."),
    # Translators: "shots" is a field’s name, and stays in English, here and in the next.
    "shots_needed": N_("Give shots: the number of your own boats afloat, from 1 to %(most)s."),
    "shots_are_fixed": N_("These rules set shots to %(size)s. Leave it out."),
    # The daily lake, and challenges
    "not_a_date": N_("That is not a date. Write it like 2027-01-31."),
    "day_not_begun": N_("That day has not begun yet, anywhere on Earth."),
    "day_too_early": N_("There are no daily lakes before the year %(year)s."),
    "unknown_challenge": N_("There is no such challenge. It may have been deleted."),
    "challenge_needs_the_end": N_("A game can become a challenge once it is over."),
    "challenge_ended": N_("This challenge has ended."),
    "challenge_full": N_("This challenge is full."),
    "fleet_is_known": N_("You have met this fleet before, so you can’t take this challenge."),
    # The server
    "cross_site": N_("This came from another site, so nothing was done."),
    # Translators: origin and host are addresses. Leave SEA_BATTLE_PUBLIC_URL as it is.
    "hosts_differ": N_(
        "This came from %(origin)s but reached the server as %(host)s, so nothing was done. If "
        "you run this server behind a proxy, set SEA_BATTLE_PUBLIC_URL to the game’s own address."
    ),
    "too_large": N_("A request can carry up to %(kilobytes)s KB."),
    "too_fast": N_("That is more than the server can take at once. Wait a moment and try again."),
    "too_many_guesses": N_("Too many wrong codes came from your network. Try again in a minute."),
    "unreadable_body": N_("The body of the request could not be read."),
    "unreadable_form": N_("That could not be read, so nothing was done."),
    "no_such_address": N_("There is nothing at this address."),
    "wrong_method": N_("This address does not take that kind of request."),
    "server_error": N_("Something went wrong on the server."),
    "server_stopping": N_("The server is stopping. Try again shortly."),
    "many_reviews": N_("Hop has many games to review. Try again shortly."),
    "solver_busy": N_("Hop has too much to think about. Try again shortly."),
    "worker_lost": N_("Hop lost his train of thought. Try again."),
    "too_many_writers": N_("Too much is happening here at once. Try again."),
    "saved_by_newer_version": N_("This game was saved by a newer version of Sea Battle."),
    "store_unreachable": N_("The server cannot reach its saved games just now. Try again shortly."),
    "store_unreadable": N_("The saved games cannot be read just now."),
    "disk_full": N_("The server's disk is full, so nothing was changed. Try again later."),
    "store_unwritable": N_(
        "The server cannot save just now, so nothing was changed. Try again later."
    ),
    # Games
    "game_over": N_("This game is over."),
    "already_started": N_("You have started, so your boats stay where they are."),
    "battle_not_begun": N_("The battle has not begun yet."),
    "not_your_turn": N_("It is not your turn."),
    "unknown_game": N_("There is no such game. It may have been called off, or be someone else’s."),
    "unknown_invite": N_("There is no such invitation."),
    "damaged_game": N_("The saved copy of this game is damaged and cannot be read."),
    "review_needs_the_end": N_("The review is ready once the game is over."),
    "no_hints": N_("This game is played without hints."),
    "hints_are_for_battle": N_("Hints are for the battle."),
    "seat_taken": N_("This game already has its two players."),
    "own_invitation": N_("This invitation is your own."),
    "no_new_invitation": N_("Only the host can invite someone else, until the guest has started."),
    "not_abandoned": N_("A game can be closed only after your friend has not moved for a week."),
    "turn_seconds_range": N_("A turn can last from 2 seconds to 14 days."),
    "clock_is_for_friends": N_("Only a game between friends can have a clock."),
    "no_rematch": N_("There can be no rematch of this game now."),
    "unknown_friend": N_("That player is no longer in your list. Invite them by link instead."),
    "takes_no_offers": N_("That player is not taking invitations."),
    "unknown_push_service": N_("This site cannot send alerts to this browser."),
    "bad_push_keys": N_("The browser’s keys for alerts are damaged. Switch alerts on again."),
    "no_reactions": N_("There is nobody here to send that to."),
    # Translators: faces are the smileys that players send each other.
    "too_many_reactions": N_("That is a lot of faces! Wait a minute before you send another."),
    "still_private": N_("Others can still attack this fleet, so it stays secret for now."),
    "unknown_share": N_("There is no game to watch here. Its players may have stopped sharing it."),
    "battle_begun": N_("The battle has already begun."),
    "no_assistant": N_("This game is played without the assistant."),
    "stale_version": N_("The game has moved on since you last saw it."),
    "wrong_volley_size": Nn_(
        "This volley needs %(num)s square, not %(given)s.",
        "This volley needs %(num)s squares, not %(given)s.",
    ),
    "square_repeated": Nn_(
        "This volley needs %(num)s square.", "This volley needs %(num)s different squares."
    ),
    "already_fired": N_("You have already fired at %(squares)s."),
    "name_too_long": N_("A name can have up to %(most)s letters."),
    "name_reserved": N_("The game uses that name itself. Choose another."),
    # Rooms
    "unknown_room": N_(
        "No room has that code. It may be mistyped, or the room may have been deleted."
    ),
    "room_locked": N_("This room is locked. Ask the host to let you in."),
    "race_under_way": N_("A race is on. Ask the host to let you in."),
    "unknown_member": N_("Nobody in this room has that name."),
    "claimant_has_raced": N_(
        "This browser has fired in this race already, so it cannot take another player’s place "
        "until the round is over."
    ),
    "room_full": N_("This room is full."),
    "room_empty": N_("Nobody is here to play yet."),
    "removed_from_room": N_("The host has taken you out of this room."),
    "name_taken": N_("Someone here has that name already. Add a letter or a number."),
    "host_only": N_("Only the host of this room can do that."),
    "no_more_rounds": N_("This room has played all its rounds. Open a new one."),
    "room_keeps_its_duels": N_("A duel in a room cannot be called off."),
    # Devices
    "code_length": N_(
        "A code has %(short)s letters and digits, and a recovery code %(long)s. This has %(given)s."
    ),
    "code_character": N_("No code has “%(character)s” in it. Have another look."),
    "unknown_device_code": N_(
        "That code is wrong, used or too old. Each works once, for ten minutes."
    ),
    "unknown_recovery_code": N_("That recovery code is wrong, or has been replaced."),
    "already_linked": N_(
        "That code is from your own games. Enter it on the device that you want to add."
    ),
    "facing_each_other": N_(
        "These two devices are playing against each other. Finish that game or call it off, and "
        "then try again."
    ),
    "link_is_over": N_("That request is over. Start again with a new code."),
    "device_changed": N_("A device has just been linked or removed. Please start again."),
    "too_many_devices": N_("A player can have up to %(most)s devices. Remove one first."),
}
