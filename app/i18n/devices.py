"""The sentences of refusals about devices and their codes."""

from app.i18n.language import N_, Nn_

SENTENCES: dict[str, str | Nn_] = {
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
