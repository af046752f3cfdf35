import pytest

from app.settings import BadSetting, Settings


def read(name, text):
    return getattr(Settings.from_environment({f"SEA_BATTLE_{name.upper()}": text}), name)


def test_the_defaults_are_the_safe_ones():
    settings = Settings.from_environment({"SEA_BATTLE_STORE": " ", "SEA_BATTLE_KEEP_DAYS": ""})
    assert settings.store.startswith("sqlite:///")
    assert settings.rate_limit
    assert (settings.keep_days, settings.trusted_proxies) == (None, ())


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("rate_limit", "OFF", False),
        ("rate_limit", "on", True),
        ("keep_days", " 90 ", 90),
        ("public_url", "HTTPS://Games.Example.org:443/", "https://games.example.org"),
        ("public_url", "http://[fd00::1]:8080", "http://[fd00::1]:8080"),
        ("trusted_proxies", "10.0.0.5, 172.17.0.1/12", ("10.0.0.5/32", "172.16.0.0/12")),
    ],
)
def test_a_setting_is_read_as_people_write_it(name, text, value):
    assert read(name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rate_limit", "100"),
        ("keep_days", "0"),
        ("keep_days", "-1"),
        ("keep_days", "a week"),
        ("keep_days", "99999"),
        ("public_url", "games.example.org"),
        ("public_url", "https://example.org/games"),
        ("public_url", "https://me:secret@example.org"),
        ("public_url", "https://example.org:70000"),
        ("trusted_proxies", "*"),
    ],
)
def test_a_bad_value_names_its_setting(name, text):
    with pytest.raises(BadSetting, match=rf"^SEA_BATTLE_{name.upper()} must be .*\.$"):
        read(name, text)
