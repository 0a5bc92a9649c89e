import pytest
from playwright.sync_api import expect

from tests.support.accessibility import faults
from tests.support.clients import Api


@pytest.mark.parametrize("path", ["/family", "/family/link", "/security", "/welcome", "/join/wrong"])
def test_the_page_is_for_everyone(app, phone, path):
    phone.goto(Api(app, "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh").link)
    phone.goto(Api(app).link)
    phone.goto(path)
    assert faults(phone) == []


def test_deleting_a_family_and_taking_it_back(api, phone):
    api.start("Zoë", "Ben")
    phone.get_by_role("link", name="Family", exact=True).tap()
    for button in ("Delete this family", "Yes, go ahead"):
        phone.get_by_role("button", name=button).tap()
        expect(phone.get_by_role("button", name=button)).to_be_hidden()
        phone.wait_for_load_state()
        assert faults(phone) == []
    phone.get_by_role("button", name="Take that back").tap()
    expect(phone.get_by_text("Zoë").first).to_be_visible()
