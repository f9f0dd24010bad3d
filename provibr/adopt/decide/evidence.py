"""Says what a path is, how full its column is, and what one subject would gain by it."""

from provibr.adopt.audit.scope import count
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.paths import Path
from provibr.adopt.draft.sample.reader import ROWS
from provibr.adopt.sampling import column_sql
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation


def route(path: Path) -> str:
    """Like "order_id → orders → customers"."""
    claim = path.claim
    if claim.address:
        return f"{claim.address} holds their e-mail address"
    nearest = [
        f"{s.parent.table.name}.{s.reference.column}" if s.upward else str(s.parent.table.name)
        for s in claim.steps
    ]
    names, parent = [" or ".join(dict.fromkeys(nearest))], claim.steps[0].parent
    names[0] += f" (section {parent.section})" * (path.is_side and not path.is_direct)
    while parent.steps and not claim.steps[1:]:
        names.append(str((parent := parent.steps[0].parent).table.name))
    return f"{path.column} {'←' if claim.upward else '→'} {' → '.join(names)}"


def fullness(editor: Editor, table: Relation, column: str) -> str:
    filled = editor.survey.reader.filled(table, column)
    return "no rows seen" if filled is None else f"{filled:.0%} filled"


def brief(editor: Editor, path: Path) -> str:
    return f"{route(path)} ({fullness(editor, *path.source)})"


def in_full(editor: Editor, path: Path) -> list[str]:
    lines = [f"Path: {brief(editor, path)}.{_gain(editor, path)}"]
    for step in path.claim.steps[:1]:
        if not (step.reference.declared or step.upward):
            lines.append(f"  It {step.reference.evidence.partition(' ')[2]}.")
    if editor.paths.names_staff(path):
        _, named, subjects = editor.survey.reader.spread(path.claim.steps[0].reference)
        lines += [f"  It names {named:,} of {subjects:,} sampled, as if staff."] * bool(named)
    lines += [f"  In doubt: {path.doubt}."] if path.doubt else []
    if path.claim.address and path.kind in editor.catalog.table_subjects:
        ties = editor.paths.ties
        confirmed, tenant = ties.confirmation(path.kind), ties.tenant(path.kind)
        unsure = "  No column says that the address was confirmed. Do you confirm each?"
        lines.append(f"  It counts only if {confirmed} is set." if confirmed else unsure)
        if tenant and not ties.tenant_of(path.claim.table, "", tenant):
            lines += [f"  No key leads to {tenant.target.name}, so it matches in every tenant."]
    return lines


def _gain(editor: Editor, path: Path) -> str:
    """For the chosen subject, or else for one amid the sample: the first is mostly staff."""
    survey, table, kind = editor.survey, path.claim.table, path.kind
    id = editor.chosen.get(kind)
    root, type_name, who = survey.cast(kind).root, "text", f"{kind} {id}"
    if kind in editor.catalog.table_subjects and root.key:
        type_name = root.table.columns[root.key].type_name
        keys = survey.reader.recall(root.table, f"{column_sql(root.table, root.key)}::text")
        if keys and not id:
            (id,) = keys[len(keys) // 2]
            # A key that is text can tell who it is.
            is_text = survey.graph.type_of(root.table, root.key).family == "text"
            who = f"one {kind}" if is_text else f"{kind} {id}"
    elif not editor.catalog.subjects[kind].address:
        return ""
    if not id or survey.reader.filled(table, path.column) is None:
        return ""
    held = [f"({survey.conditions.of(c)}) IS NOT TRUE" for c in editor.held.claims[table, kind]]
    where = " AND ".join([f"({survey.conditions.of(path.claim)})", *held])
    statement = f"SELECT count(*) FROM (SELECT FROM {table.name.sql} WHERE {where} LIMIT {ROWS}) r"
    if not (rows := survey.reader.sampler.rows(str(table.name), statement, Key(id, type_name))):
        return ""
    gain = count(rows[0][0], "row") + " or more" * (rows[0][0] == ROWS)
    return f" {who[0].upper()}{who[1:]} would gain {gain}."
