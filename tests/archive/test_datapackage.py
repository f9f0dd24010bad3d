"""datapackage.json before the standard's own profile. test_archive.py gives it to a reader."""

import json
from importlib.metadata import distribution

import jsonschema
import pytest


@pytest.fixture(scope="module")
def package(make_module_site):
    site = make_module_site()
    site.sql("DELETE FROM notes")
    return json.loads(site.export().read("data/datapackage.json"))


def test_it_meets_the_profile_that_it_names_and_has_no_keys_of_one_reader(package):
    name = package["$schema"].removeprefix("https://datapackage.org/")
    profile = json.loads(distribution("dplib-py").locate_file(f"dplib/{name}").read_text("utf-8"))
    jsonschema.validate(package, profile)
    known = profile["properties"]["resources"]["items"]["properties"]
    assert any("data" in resource for resource in package["resources"])
    for resource in package["resources"]:
        assert resource.keys() <= known.keys()
        assert resource.get("dialect", {}).keys() <= known["dialect"]["properties"].keys()


def test_the_encoding_has_its_iana_name_and_the_delimiter_is_in_the_dialect(package):
    orders = next(each for each in package["resources"] if each["name"] == "orders.csv")
    assert (orders["encoding"], orders["dialect"]["delimiter"]) == ("utf-8", ",")
