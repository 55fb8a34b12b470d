package io.heraldmq.cli.operate;

import io.heraldmq.cli.OneLine;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Rows in columns. A long table is printed part by part, and its columns only ever widen. */
final class Table {
  // One very long name must not push every other row off the screen.
  private static final int WIDEST_PADDING = 64;

  private final Shell shell;
  private final List<String> headings;
  private final int[] widths;
  private final List<List<String>> rows = new ArrayList<>();
  private boolean headed;

  /** A heading that starts with {@code >} is that of a column of numbers. */
  Table(Shell shell, String... headings) {
    this.shell = shell;
    this.headings = List.of(headings);
    widths = new int[headings.length];
  }

  /** Labels and their values. */
  static Table ofPairs(Shell shell) {
    var table = new Table(shell, "", "");
    table.headed = true;
    return table;
  }

  void add(String... cells) {
    if (!headed) {
      headed = true;
      add(headings.stream().map(heading -> heading.replace(">", "")).toArray(String[]::new));
    }
    List<String> row = Stream.of(cells).map(OneLine::of).toList();
    for (int i = 0; i < row.size(); i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, widthOf(row.get(i))));
    }
    rows.add(row);
  }

  /** Prints the rows that were added since the last time. */
  void print() {
    for (List<String> row : rows) {
      var line = new StringJoiner("  ");
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - widthOf(row.get(i))));
        line.add(headings.get(i).startsWith(">") ? padding + row.get(i) : row.get(i) + padding);
      }
      shell.print(line.toString().stripTrailing());
    }
    rows.clear();
  }

  private static int widthOf(String cell) {
    return cell.codePointCount(0, cell.length());
  }
}
