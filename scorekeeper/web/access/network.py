"""This computer's addresses, and whether a request comes from it or by way of a proxy."""

import re
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import urlsplit

from flask import request

from ...settings import current_settings

#: Names of interfaces that belong to a VPN, a container or a virtual machine.
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|feth|br-|bridge|veth|virbr|vmnet|vbox|lx[cd]br|cni|podman)"
    r"|vpn|tunnel|wireguard|wintun|tailscale|zerotier|nordlynx|mullvad|proton|docker|virtual|vmware",
    re.IGNORECASE,
)
#: What home routers hand out, the most common first.
_HOME_NETWORKS = [ip_network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")


def network_addresses() -> list[str]:
    """Return this computer's IPv4 addresses, the likeliest to be on the home network first."""
    # Imported late: it loads the C library, which playing must not need.
    import ifaddr

    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if isinstance(ip.ip, str) and not (address := IPv4Address(ip.ip)).is_loopback:
                # A network of one or two addresses is a tunnel, whatever its name.
                virtual = ip.network_prefix >= 30 or bool(_VIRTUAL.search(adapter.nice_name))
                outside = [address not in network for network in _HOME_NETWORKS]
                ranks[ip.ip] = (address.is_link_local, virtual, outside)
    return sorted(ranks, key=ranks.__getitem__)


def is_local(host: str) -> bool:
    """Return whether this name means the computer that it is typed on."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def asked_host() -> str:
    return urlsplit(request.host_url).hostname or ""


def is_from_this_computer() -> bool:
    """Return whether the request was made on the server's own computer, and not just passed on by it."""
    if current_settings().in_container:
        return False
    # nginx adds no header unless it is told to, but then it speaks HTTP/1.0, as no browser does.
    if is_proxied() or request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0":
        return False
    sender = (request.remote_addr or "").removeprefix("::ffff:")
    # A tunnel's visitors, and a site whose name points here, ask for a name that is not this computer's.
    return all(is_local(host) or host in network_addresses() for host in (sender, asked_host()))


def is_proxied() -> bool:
    """Return whether a proxy shows in the request, by its headers or because the browser used HTTPS."""
    return any(name in request.headers for name in _FORWARDING) or (
        not request.is_secure and browser_scheme() == "https"
    )


def browser_scheme() -> str | None:
    """Return "https" or "http" as the browser sees it, or None if a proxy does not say.

    Anyone's headers count here: a false one changes only what its own sender is told.
    """
    headers = request.headers
    # Browsers send Sec-Fetch-Site only over HTTPS and to their own computer.
    if request.is_secure or ("Sec-Fetch-Site" in headers and not is_local(asked_host())):
        return "https"
    standard = re.findall(r'proto="?(\w+)', headers.get("Forwarded", ""), re.IGNORECASE)
    said = [*headers.get("X-Forwarded-Proto", "").split(","), *standard]
    if headers.get("Sec-Fetch-Site", "same-origin") == "same-origin":
        said.append((request.referrer or "").partition(":")[0])
    schemes = {scheme.strip().lower() for scheme in said}
    if "https" in schemes:
        return "https"
    return "http" if "http" in schemes or not any(name in headers for name in _FORWARDING) else None
