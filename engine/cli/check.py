"""tilestep check"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from engine.cli import common
from engine.game.errors import InputError, RulesError
from engine.project.lint import ERROR, WARNING, Finding, lint
from engine.project.loading import load_with


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("maps", type=Path, nargs="+", metavar="MAP")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    common.add_rules_flag(parser)
    common.add_map_flags(parser)


def run(arguments: Namespace) -> int:
    rules_for = common.RuleLoader(arguments)
    status = common.FINE
    reports = []
    with common.rules_print_to_stderr(arguments.json):
        for path in arguments.maps:
            try:
                findings = lint(load_with(path, common.overrides_of(arguments)), rules_for(path))
            except Exception as error:
                common.show_failure(error)
                text = str(error) if isinstance(error, InputError | RulesError) else repr(error)
                findings = [Finding(ERROR, text)]
                reports.append(
                    {
                        "map": str(path),
                        "loaded": False,
                        "ok": False,
                        "findings": [asdict(findings[0])],
                    }
                )
                status = common.BAD_INPUT
                continue
            errors, warnings = (
                sum(each.severity == kind for each in findings) for kind in (ERROR, WARNING)
            )
            status = max(status, common.FAILED if errors else common.FINE)
            reports.append(
                {
                    "map": str(path),
                    "loaded": True,
                    "ok": not errors,
                    "findings": [asdict(each) for each in findings],
                }
            )
            if not arguments.json:
                for finding in findings:
                    print(finding.line(path))
                counts = [
                    f"{count} {kind}{'s' * (count > 1)}"
                    for count, kind in ((errors, ERROR), (warnings, WARNING))
                    if count
                ]
                common.say(f"{path}: {', '.join(counts) or 'ok'}")
    if arguments.json:
        print(json.dumps({"ok": status == common.FINE, "maps": reports}, indent=1))
    return status
