package io.heraldmq.benchmarks;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The command line. */
final class Options {
  enum Option {
    BROKERS("herald,classic,artemis", "the first is the one judged"),
    CLIENT("stock", "the JMS client: stock or herald"),
    SECONDS("10", "length of a measurement"),
    WARMUP("15", "seconds of the same load before it"),
    ROUNDS("1", "fresh runs for each broker; the median is shown"),
    SYNC_DELAY("0", "milliseconds added to each disk sync"),
    HEAP("1024", "MB of heap for each broker"),
    BACKLOG_HEAP("256", "the same, in backlog"),
    MESSAGES("1000000", "size of backlog; selector-backlog takes a fifth"),
    SETTLE("35", "seconds from the end of backlog's drain to reading disk use"),
    RATE("1000", "messages a second in paced"),
    CONNECTIONS("3000", "size of connections"),
    STALL("30", "seconds without progress that count as a stall"),
    TIMEOUT("1800", "seconds that one broker may spend on one workload");

    final String preset;
    final String meaning;

    Option(String preset, String meaning) {
      this.preset = preset;
      this.meaning = meaning;
    }

    String flag() {
      return "--" + label(this, '-');
    }
  }

  final List<Workload> workloads = new ArrayList<>();
  final List<Expectation> expectations = new ArrayList<>();
  private final Map<Option, String> given = new EnumMap<>(Option.class);

  Options(List<String> arguments) {
    for (var rest = arguments.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (!word.startsWith("--")) {
        workloads.add(parse(Workload.class, word));
      } else if (!rest.hasNext()) {
        throw new IllegalArgumentException(word + " needs a value");
      } else if (word.equals("--expect")) {
        expectations.add(Expectation.parse(rest.next()));
      } else {
        set(parse(Option.class, word.substring(2)), rest.next());
      }
    }
    for (Expectation expectation : expectations) {
      if (expectation.peer() != null && !brokers().contains(expectation.peer())) {
        throw new IllegalArgumentException(expectation.peer() + " is not among --brokers");
      }
      if (!workloads.contains(expectation.workload())) {
        workloads.add(expectation.workload());
      }
    }
    boolean stock = client().equals("stock");
    if (!stock && workloads.contains(Workload.ADVISORIES)) {
      throw new IllegalArgumentException("advisories needs the stock client");
    }
    if (workloads.isEmpty()) {
      workloads.addAll(List.of(Workload.values()));
      workloads.removeIf(workload -> !stock && workload == Workload.ADVISORIES);
    }
  }

  List<String> brokers() {
    return List.of(text(Option.BROKERS).split(",", 0));
  }

  String client() {
    return text(Option.CLIENT);
  }

  double number(Option option) {
    return Double.parseDouble(text(option));
  }

  int count(Option option) {
    return (int) Math.ceil(number(option));
  }

  static String label(Enum<?> constant, char separator) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', separator);
  }

  static <E extends Enum<E>> E parse(Class<E> type, String label) {
    try {
      return Enum.valueOf(type, label.toUpperCase(Locale.ROOT).replace('-', '_'));
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException("unknown name '" + label + "'", unknown);
    }
  }

  private String text(Option option) {
    return given.getOrDefault(option, option.preset);
  }

  private void set(Option option, String value) {
    String pattern =
        switch (option) {
          case BROKERS -> "(?!.*(\\b\\w+\\b).*,\\1)((herald|classic|artemis)(,|$))+";
          case CLIENT -> "stock|herald";
          case WARMUP, SYNC_DELAY, SETTLE -> "\\d+(\\.\\d+)?";
          default -> "[1-9]\\d{0,8}";
        };
    if (!value.matches(pattern)) {
      throw new IllegalArgumentException(option.flag() + " cannot be '" + value + "'");
    }
    given.put(option, value);
  }
}
