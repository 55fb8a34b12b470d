package io.heraldmq.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.json.Json;
import io.heraldmq.engine.view.StoreReport;
import java.util.List;

/** Prints what was found in a store: a line for each finding, or one line of JSON. */
record ReportPrinter(Shell shell, boolean json) {
  /** The sentences follow the findings, for a person only. */
  Exit print(StoreReport report, List<String> conclusion) {
    if (json) {
      shell.print(new String(Json.write(report), UTF_8));
    } else {
      report.damage().forEach(damage -> shell.print("Damage: " + damage.problem()));
      report.losses().forEach(loss -> shell.print(sentence(loss)));
      if (report.doubt() != null) {
        shell.print("In doubt: " + report.doubt());
      }
      report.remarks().forEach(remark -> shell.print("Note: " + remark));
      conclusion.forEach(shell::print);
    }
    return Exit.attentionIf(!report.damage().isEmpty());
  }

  /** For a store that is left as it is. */
  static List<String> verdict(StoreReport report) {
    String intact = Words.count(report.intactMessages(), "intact message");
    if (report.damage().isEmpty()) {
      return List.of("%s is sound, with %s.".formatted(report.folder(), intact));
    }
    String strays =
        report.strays() == 0
            ? ""
            : ", and %s more that may or may not have been consumed"
                .formatted(Words.count(report.strays()));
    String start;
    if (report.refusal() != null) {
      start = "A broker will not run on it. Restore a backup, or save what is left with";
    } else if (report.losses().isEmpty()) {
      start = "Nothing is lost, and a broker will start on it. For a sound copy, run";
    } else {
      start = "A broker will start on it, and drop the lost messages. For a sound copy, run";
    }
    return List.of(
        "%s is damaged. It has %s%s.".formatted(report.folder(), intact, strays),
        start + ": herald store salvage --store " + report.folder() + " NEW_FOLDER");
  }

  private static String sentence(StoreReport.Loss loss) {
    return Words.joined(
        ", ",
        "%s: %s of %s"
            .formatted(
                loss.unplaced() ? "Not in the index" : "Lost",
                Words.count(loss.count(), "message"),
                loss.holder()),
        "priority " + loss.priority(),
        loss.after() == null ? "" : "after " + loss.after(),
        loss.before() == null ? "" : "before " + loss.before(),
        "in %s at offset %d".formatted(loss.file(), loss.offset()));
  }
}
