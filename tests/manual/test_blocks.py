"""Every fenced block of the manual runs, or is listed in handlers.py with the reason why not."""

import pytest
from handlers import HANDLERS
from launcher import needs_mpi
from pages import WRITTEN_PAGES, Block, blocks, read
from reader import Reader, is_as_shown


def handlers_of(page, found):
    chosen = {}
    for piece, handler in HANDLERS.get(page, {}).items():
        matches = [block for block in found if piece in block.text]
        assert len(matches) == 1, f"{piece!r} in handlers.py names {len(matches)} blocks"
        assert matches[0] not in chosen, f"{piece!r} names a block that has a handler"
        chosen[matches[0]] = handler
    return chosen


def case(page):
    launches = any("mpirun" in block.text for block in blocks(read(page)))
    return pytest.param(page, marks=[needs_mpi] if launches else [])


@pytest.mark.parametrize("page", [case(page) for page in WRITTEN_PAGES if blocks(read(page))])
def test_a_reader_can_follow(page, tmp_path):
    found = blocks(read(page))
    handlers = handlers_of(page, found)
    reader = Reader(tmp_path)
    for block in found:
        try:
            handlers.get(block, Reader.follow)(reader, block)
        except Exception as error:
            error.add_note(f"in the block at {page}:{block.line}")
            raise
    reader.finish()


def test_no_handler_has_lost_its_page():
    assert set(HANDLERS) <= {page for page in WRITTEN_PAGES if blocks(read(page))}


def test_blocks_are_found_in_lists_and_in_any_fence():
    text = "- a\n  ```sh\n  b\n  ```\n~~~\nc\n~~~\n````md\n```\n````\n"
    assert blocks(text) == [Block(2, "sh", "b\n"), Block(5, "", "c\n"), Block(8, "md", "```\n")]


@pytest.mark.parametrize(
    ("language", "text", "message"),
    [
        ("scala", "val x = 1", "an entry"),
        ("c", "int x;", "an entry"),
        ("text", "what nothing printed", "an entry"),
        ("sh", "echo pip", "what installs"),
        ("sh", "echo first; false; true", "first"),
        ("c", "int main(void) { int idle; }", "idle"),
        ("python", "def idle(): pass", "nothing calls"),
    ],
)
def test_a_bad_block_fails(language, text, message, tmp_path):
    def follow(reader):
        reader.follow(Block(1, language, text))
        reader.finish()

    with pytest.raises(AssertionError, match=message):
        follow(Reader(tmp_path))


def test_output_may_differ_only_in_its_last_digit():
    shown = "x: 1.25 in 3\non ...\n"
    assert is_as_shown("x:  1.26 in 3\non PoCL 3.1", shown)
    for printed in "x: 1.27 in 3\non a", "x: 1.25 in 4\non a", "y: 1.25 in 3\non a", "x: 1.25 in 3":
        assert not is_as_shown(printed, shown)
