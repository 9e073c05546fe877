"""The man page has what the command's help has."""

import re

from command import ROOT, run

from interface.command_facts import commands, options

PAGE = (ROOT / "cli/cladist.1").read_text("utf-8").replace("\\-", "-")
USAGE = run("--help").stdout


def tags(section):
    """The line after each `.TP` in a section."""
    text = PAGE.partition(f"\n.SH {section}\n")[2].partition("\n.SH ")[0]
    return re.findall(r"^\.TP\n\.\w+ (.*)", text, re.MULTILINE)


def test_it_describes_each_command():
    assert {re.search(r"\w+", tag)[0] for tag in tags("COMMANDS")} == set(commands(USAGE)) != set()


def test_it_describes_each_option_with_its_value():
    found = [re.search(r'(--[\w-]+)(?: " ([^"]+)")?', tag).groups("") for tag in tags("OPTIONS")]
    assert dict(found) == options(USAGE) != {}
