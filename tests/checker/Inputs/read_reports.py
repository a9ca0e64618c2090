"""Reads the JSON and SARIF reports of this folder as a tool would, and applies their fixes."""

import json
import os
import subprocess
from pathlib import Path
from urllib.parse import unquote

import jsonschema


def report(form):
    done = subprocess.run(["ferry", "check", "--format", form], capture_output=True)
    assert done.returncode == 1, done
    return json.loads(done.stdout.decode())


def units_of(artifact):
    return Path(unquote(artifact["uri"])).read_bytes().decode("utf-8-sig").encode("utf-16-le")


def bounds(units, region):
    lines = units.decode("utf-16-le").splitlines(keepends=True)
    return [len("".join(lines[:region[end + "Line"] - 1]).encode("utf-16-le"))
            + 2 * (region[end + "Column"] - 1) for end in ("start", "end")]


def quoted(location):
    physical = location["physicalLocation"]
    units = units_of(physical["artifactLocation"])
    begin, end = bounds(units, physical["region"])
    return units[begin:end].decode("utf-16-le")


log = report("sarif")
if "SARIF_SCHEMA" in os.environ:
    jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text()))
run, = log["runs"]
fixed_by_sarif = {}
for result in run["results"]:
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    flow = result["codeFlows"][0]["threadFlows"][0]["locations"]
    print(result["ruleId"], result["level"], quoted(result["locations"][0]),
          [quoted(step["location"]) for step in flow])
    for change in result["fixes"][0]["artifactChanges"]:
        units = units_of(change["artifactLocation"])
        for edit in reversed(change["replacements"]):
            begin, end = bounds(units, edit["deletedRegion"])
            text = edit["insertedContent"]["text"].encode("utf-16-le")
            units = units[:begin] + text + units[end:]
        fixed_by_sarif[unquote(change["artifactLocation"]["uri"])] = units.decode("utf-16-le")
invocation, = run["invocations"]
print("successful", invocation["executionSuccessful"],
      [note["message"]["text"] for note in invocation["toolExecutionNotifications"]])

plain = report("json")
fixed_by_json = {}
for finding in plain["findings"]:
    print(finding["file"], finding["line"], finding["rule"], finding["fix"]["safe"])
    for edit in reversed(finding["fix"]["edits"]):
        text = fixed_by_json.get(edit["file"]) or Path(edit["file"]).read_bytes()
        begin, end = edit["offset"], edit["offset"] + edit["length"]
        fixed_by_json[edit["file"]] = text[:begin] + edit["text"].encode() + text[end:]
print("version", plain["version"], plain["summary"], len(plain["not_checked"]))

subprocess.run(["ferry", "check", "--unsafe-fixes"], capture_output=True)
assert len(fixed_by_json) == len(fixed_by_sarif) == 2
for name, text in fixed_by_json.items():
    assert Path(name).read_bytes() == text, name
    assert text.decode("utf-8-sig") == fixed_by_sarif[name], name
