"""Which address the terminal and the pages give to phones. Only the list of interfaces is made up."""

import re

import ifaddr
import pytest

from tests.support.clients import Visitor, words

WIFI, VPN = ("wlan0", "192.168.1.20", 24), ("tun0", "10.8.0.6", 24)
OBSTACLES = ("guest network", "firewall", "VPN")


@pytest.fixture
def plug_in(monkeypatch):
    def plug(*interfaces):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name), ifaddr.IP(("fe80::1", 0, 1), 64, name)])
            for name, ip, prefix in [("lo", "127.0.0.1", 8), *interfaces]
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return plug


def hosts_in(text):
    return re.findall(r"http://(\S+):8010/join/", text)


def open_at(app, link, host, path="/family/link", listening_on="0.0.0.0", sender="127.0.0.1"):
    request = {
        "base_url": f"http://{host}:8010",
        "environ_overrides": {"SERVER_NAME": listening_on, "REMOTE_ADDR": sender},
    }
    client = app.test_client()
    client.get(link, **request)
    return client.get(path, **request)


@pytest.mark.parametrize(
    ("home", "other"),
    [
        (WIFI, VPN),
        (("en0", "10.0.0.5", 24), ("utun3", "192.168.200.2", 24)),
        (("eth0", "172.20.1.4", 16), ("docker0", "172.17.0.1", 16)),
        (("eth0", "10.0.0.5", 24), ("office", "192.168.9.2", 32)),
        (("Intel(R) Wi-Fi 6", "10.0.0.5", 24), ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1", 24)),
        (WIFI, ("eth0", "169.254.3.3", 16)),
        (WIFI, ("eth0", "10.1.2.3", 16)),
    ],
)
def test_the_home_network_comes_first_and_the_others_are_offered(run_command, api, plug_in, home, other):
    plug_in(other, home)
    assert hosts_in(run_command("link", PUBLIC_URL="").output) == [home[1], other[1]]


@pytest.mark.parametrize(
    ("arguments", "public_url", "shown"),
    [
        (["--port", "9000"], "", "http://192.168.1.20:9000/join/"),
        (["--host", "::1"], "", "http://[::1]:8010/join/"),
        ([], "https://scores.example/", "https://scores.example/join/"),
    ],
)
def test_the_link_follows_the_options(run_command, api, plug_in, arguments, public_url, shown):
    plug_in(WIFI)
    assert shown in run_command("link", *arguments, PUBLIC_URL=public_url).output


def test_without_a_network_it_says_that_no_phone_can_come(run_command, app, api, plug_in):
    plug_in()
    assert "this computer is on no network" in run_command("link", PUBLIC_URL="").output
    assert "No phone can open this link" in words(open_at(app, api.link, "localhost"))


def test_pages_offer_each_address_and_no_other(app, api, plug_in):
    plug_in(VPN, WIFI)
    for path in ("/family/link", f"/games/{api.start()['id']}/invite"):
        page = open_at(app, api.link, "localhost", path)
        assert hosts_in(page.text) == ["192.168.1.20"]
        other = re.search(r'href="([^"]+)">10\.8\.0\.6<', page.text)[1].replace("&amp;", "&")
        assert hosts_in(open_at(app, api.link, "192.168.1.20", other).text) == ["10.8.0.6"]
        forged = open_at(app, api.link, "localhost", f"{path}?address=192.0.2.9")
        assert hosts_in(forged.text) == ["192.168.1.20"]


def test_pages_name_only_the_address_that_is_listened_on(app, api, plug_in):
    plug_in(VPN, WIFI)
    page = open_at(app, api.link, "localhost", listening_on="127.0.0.1")
    assert hosts_in(page.text) == ["127.0.0.1"]
    assert "No phone can open this link" in words(page) and "192.168" not in page.text


def test_a_server_known_by_name_keeps_its_addresses_to_itself(app, api, plug_in):
    plug_in(VPN, WIFI)
    page = open_at(app, api.link, "scores.example")
    assert hosts_in(page.text) == ["scores.example"]
    assert "10.8.0.6" not in page.text and "firewall" not in page.text


def test_the_usual_obstacles_are_named_until_a_phone_has_come(run_command, app, api, plug_in):
    def named():
        page = open_at(app, api.link, "192.168.1.20", sender="192.168.1.20")
        texts = (run_command("link", PUBLIC_URL="").output, words(page))
        return {obstacle in text for text in texts for obstacle in OBSTACLES}

    plug_in(WIFI)
    Visitor(app, api.link)
    open_at(app, "/join/wrong", "192.168.1.20", "/", sender="192.168.1.1")
    assert named() == {True}
    open_at(app, api.link, "192.168.1.20", "/", sender="192.168.1.31")
    assert named() == {False}


def test_a_container_never_gives_out_its_own_address(run_command, make_app, plug_in):
    plug_in(("eth0", "172.17.0.2", 16))
    assert "A container cannot find that out" in run_command("link", IN_CONTAINER=1, PUBLIC_URL="").error

    home = "http://192.168.1.20:8010"
    printed = run_command("add-family", "Lees", IN_CONTAINER=1, PUBLIC_URL=home).output
    link = re.search(r"/join/\S+", printed)[0]
    page = open_at(make_app(in_container=True, public_url=home), link, "localhost").text
    assert hosts_in(printed) == hosts_in(page) == ["192.168.1.20"]
    assert "172.17" not in printed + page


def test_a_public_address_that_no_phone_can_reach_is_pointed_out(run_command, api):
    assert "No phone can open" in run_command("link", PUBLIC_URL="http://localhost:8010").output
    assert "No phone can open" not in run_command("link").output


@pytest.mark.parametrize(("in_container", "status"), [(False, 201), (True, 403)])
def test_in_a_container_no_request_counts_as_the_computers_own(make_app, in_container, status):
    """Some engines pass every visitor's request on from the container's own address."""
    client = make_app(in_container=in_container).test_client()
    assert client.post("/api/v1/families").status_code == status
