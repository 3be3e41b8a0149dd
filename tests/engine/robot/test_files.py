import os
import zipfile

import pytest

from engine.bot import Bot
from engine.errors import InputError
from engine.robot.containers import open_container
from engine.robot.files import find_bots, load_bot, sample_names

XML = "<mujoco>\n<!-- café -->\n</mujoco>\n"
CODE = "x = 1\ny = 'café'\n"
CLEAN = {"robot.xml": XML, "controller.py": CODE}


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def folder(tmp_path, files):
    (tmp_path / "mine").mkdir()
    for name, data in files.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "mine" / name).write_bytes(as_bytes(data))
    return tmp_path / "mine"


def zipped(tmp_path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "mine.zip", "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, as_bytes(data))
    return tmp_path / "mine.zip"


def under(prefix):
    return {prefix + name: text for name, text in CLEAN.items()}


@pytest.mark.parametrize("pack", [folder, zipped])
@pytest.mark.parametrize(
    "files",
    [
        CLEAN,
        {"Robot.XML": XML, "CONTROLLER.py": CODE, "notes.txt": b"\xff"},
        under("mine/") | under("__MACOSX/mine/") | {"mine/._robot.xml": b"\0"},
        *[
            {name: text.replace("\n", end).encode(encoding) for name, text in CLEAN.items()}
            for encoding, end in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-8", "\r")]
        ],
    ],
)
def test_a_bot_as_people_save_it_loads_as_the_clean_one(tmp_path, pack, files):
    assert load_bot(pack(tmp_path, files)) == Bot("mine", XML, CODE)


@pytest.mark.parametrize(("declared", "actual"), [("ISO-8859-1", "latin-1"), ("cp1252", "cp1252"), ("UTF-16", "utf-8")])
def test_declared_encodings_are_honoured(tmp_path, declared, actual):
    xml, code = f"<?xml version='1.0' encoding='{declared}'?>{XML}", f"#!/bin/python\n# coding: {declared}\n{CODE}"
    path = folder(tmp_path, {"robot.xml": xml.encode(actual), "controller.py": code.encode(actual)})
    assert load_bot(path) == Bot("mine", xml, code)


@pytest.mark.parametrize("pack", [folder, zipped])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no robot.xml"),
        ({"robot.xml": XML}, "has no controller.py"),
        (CLEAN | {"robot.xml": " \n"}, "is empty"),
        (CLEAN | {"robot.xml": XML.encode("latin-1")}, r"not utf-8 text \(see line 2\)"),
        (CLEAN | {"robot.xml": "<?xml encoding='klingon'?>"}, "klingon"),
        (CLEAN | {"controller.py": "# coding: hex\n"}, "encoding"),
        (CLEAN | {"controller.py": "text, then \0"}, "not a text file"),
        (CLEAN | {"robot.xml": "x" * 20_000_001}, "20 MB"),
        (CLEAN | {"ROBOT.xml": XML}, "Keep one"),
        (under("a/") | under("b/"), r"2 bots \(a, b\)"),
    ],
    ids=range(10),
)
def test_bad_contents_name_their_cause(tmp_path, pack, files, message):
    with pytest.raises(InputError, match=message):
        load_bot(pack(tmp_path, files))


@pytest.mark.parametrize("prefix", ["../", "/", "C:\\", "a\\..\\..\\"])
def test_a_zip_with_odd_paths_is_refused(tmp_path, prefix):
    with pytest.raises(InputError, match="unsafe path"):
        load_bot(zipped(tmp_path, under(prefix)))


def test_a_link_in_a_zip_is_refused(tmp_path):
    link = zipfile.ZipInfo("robot.xml")
    link.external_attr = 0o120777 << 16
    with pytest.raises(InputError, match="is a link"):
        load_bot(zipped(tmp_path, {link: "elsewhere.xml", "controller.py": CODE}))


def test_a_zip_that_cannot_be_unpacked_piecemeal_is_refused(tmp_path):
    with pytest.raises(InputError, match="Deflate"):
        load_bot(zipped(tmp_path, CLEAN, zipfile.ZIP_BZIP2))


def test_a_zip_damaged_at_any_byte_loads_whole_or_is_refused(tmp_path):
    path = zipped(tmp_path, CLEAN)
    good, refused = path.read_bytes(), 0
    for index in range(len(good)):
        path.write_bytes(good[:index] + bytes([good[index] ^ 0xFF]) + good[index + 1 :])
        try:
            assert load_bot(path) == Bot("mine", XML, CODE)
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("name", ["robot.xml", "bot.zip"])
def test_a_fifo_is_refused_without_waiting(tmp_path, name):
    os.mkfifo(tmp_path / name)
    with pytest.raises(InputError, match="regular file"):
        load_bot(tmp_path / name, body_only_ok=True)


def test_a_lone_xml_file_loads_only_where_that_is_enough(tmp_path):
    path = folder(tmp_path, {"wedge.xml": XML}) / "wedge.xml"
    assert load_bot(path, body_only_ok=True) == Bot("wedge", XML, None)
    with pytest.raises(InputError, match="not a bot"):
        load_bot(path)


def test_samples_and_the_block_load_by_name():
    assert [load_bot(name).name for name in sample_names()] == sample_names() != []
    assert load_bot("block").controller is None


@pytest.mark.parametrize("reference", ["no-such-bot", "", "a\0b", "x" * 5000], ids=range(4))
def test_an_unknown_reference_is_an_input_error(reference):
    with pytest.raises(InputError, match=r"low-wedge|too long"):
        load_bot(reference)


def test_older_versions_inside_a_bots_folder_do_not_matter(tmp_path):
    assert load_bot(folder(tmp_path, CLEAN | under("old/"))).name == "mine"


@pytest.mark.parametrize("pack", [folder, zipped])
def test_many_bots_are_found_in_one_container(tmp_path, pack):
    with open_container(pack(tmp_path, under("entries/b/") | under("entries/a/"))) as entries:
        assert [found.read() for found in find_bots(entries, "mine")] == [Bot("a", XML, CODE), Bot("b", XML, CODE)]
