"""`sampler label`: read the labels in a sheet, predict the rest, and add the next nodes to it."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence

import sampler
from sampler.atomic import check_output
from sampler.cli.graph_options import graph_parser, input_files, read_from
from sampler.cli.sampler_options import id_files, ids_from, user_path
from sampler.cli.terminal import counted, say
from sampler.errors import ParameterError
from sampler.io.options import ReadOptions
from sampler.ownership import replacing, require_unedited

EXTENSIONS = (".csv", ".tsv", ".xlsx")


def main(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    out = options.out
    if out.suffix.lower() not in EXTENSIONS:
        raise ParameterError(
            f"Cannot tell a format for sheets from the name {out}. "
            f"End --out in one of {', '.join(EXTENSIONS)}."
        )
    predictions = out.with_name(f"{out.stem}.predictions.csv")
    for path in (out, predictions):
        check_output(path, [*input_files(options), *id_files(options)], "--out")
    require_unedited(predictions, "--out")
    encoding = ReadOptions.from_keywords(encoding=options.out_encoding or options.encoding).encoding
    excluded = set(ids_from(options, "exclude"))

    # Imported here, so that --help and mistakes do not wait for them.
    from sampler.io.label_sheet import rows
    from sampler.io.label_sheet.files import open_sheet
    from sampler.io.write.tables import write_spreadsheet

    graph = read_from(options)
    if answers := rows.answer_columns(graph):
        graph = graph.with_columns(graph.schema.without(answers))
        say(f"The graph's own labels are neither shown nor used: {', '.join(answers)}.")
    shown = rows.readable_attributes(graph)
    sheet = open_sheet(out, ["id", "label", *shown.columns, "key"], encoding)
    places = rows.places_of(sheet.entries, graph.ids)
    labels, kind = rows.labels_of(sheet.entries, places, options.kind, options.decimal)
    labels = labels.set_axis(graph.ids[labels.index]).rename(None)
    given = graph.ids[places.unique()]
    if len(given):
        say(f"{out} has labels for {len(labels):,} of its {counted(len(given), 'node')}.")

    rest = graph.ids.difference(given, sort=False)
    exclude = [node for node in rest if str(node) in excluded]
    batch = []
    if size := min(options.size, len(rest) - len(exclude)):
        method = sampler.make_sampler("represent_star", kind=kind)
        sample = method.sample(graph, size, labels=labels, given=list(given), exclude=exclude)
        batch = list(sample.nodes)

    if labels.nunique() < 2:
        say("There is no prediction yet: that takes two different labels.")
        if predictions.exists():
            say(f"{predictions} is from an earlier run.")
    else:
        table = sampler.predict(graph, labels, kind=kind).rename_axis("id").reset_index()
        with replacing([predictions], "--out") as drafts:
            write_spreadsheet(table, drafts[predictions])
        taken = "numbers"
        if kind == "classes":  # the rarest first, since a typo is rare
            counts = labels.value_counts(ascending=True)
            shown_counts = ", ".join(f"{name} ({n})" for name, n in counts.iloc[:12].items())
            taken = f"{len(counts):,} classes: {shown_counts}{', ...' * (len(counts) > 12)}"
        say(f"The labels were taken for {taken}; --kind sets that.")
        say(f"The predictions for all {counted(graph.n_nodes, 'node')} are in {predictions}")
        say("The chosen nodes are no test set. For an accuracy, check nodes drawn by chance.")
    if batch:
        chosen = graph.positions(batch)
        if copy := sheet.add(rows.rows_for(graph.ids[chosen], shown.iloc[chosen])):
            say(f"The workbook as it was is in {copy}")
        say(f"Added {counted(len(batch), 'node')} to {out}. Fill in labels, save, and run again.")
    elif options.size:
        say("No node is left to add.")


def _parser() -> ArgumentParser:
    parser = graph_parser(
        "label",
        "--out SHEET",
        "Write a sheet of nodes to label. Run again, it reads the labels, predicts those of all "
        "nodes, and adds the next batch.",
    )
    parser.set_defaults(start=[], given=[])
    parser.add_argument(
        "--out",
        metavar="SHEET",
        type=user_path,
        required=True,
        help=f"the sheet: {', '.join(EXTENSIONS)}; predictions go to NAME.predictions.csv",
    )
    parser.add_argument(
        "--size",
        metavar="N",
        type=_count,
        default=20,
        help="the nodes to add, or 0 to predict only (default: %(default)s)",
    )
    parser.add_argument(
        "--exclude",
        metavar="IDS",
        action="append",
        default=[],
        help="nodes never to offer, such as a test set: an id or a file of ids; may be repeated",
    )
    parser.add_argument(
        "--kind", choices=("classes", "numbers"), help="what the labels are (default: guessed)"
    )
    parser.add_argument(
        "--out-encoding",
        metavar="TEXT",
        help="the encoding in which a text sheet was saved, such as cp1252 (default: --encoding)",
    )
    return parser


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a number of nodes. Give one such as 20.")
    return int(text)
