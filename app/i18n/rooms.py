"""The sentences of a room's refusals, by message code."""

from app.i18n.language import N_, Nn_

SENTENCES: dict[str, str | Nn_] = {
    "unknown_room": N_("No room has that code. Check it, and try again."),
    "room_locked": N_("This room is locked. Ask the host to let you in."),
    "room_full": N_("This room is full."),
    "room_empty": N_("Nobody is here to play yet."),
    "removed_from_room": N_("The host has taken you out of this room."),
    "name_taken": N_("Someone here has that name already. Add a letter or a number."),
    "host_only": N_("Only the host of this room can do that."),
    "no_more_rounds": N_("This room has played all its rounds. Open a new one."),
    "room_keeps_its_duels": N_("A duel in a room cannot be called off."),
}
