package io.heraldmq.admin.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Meters that are set anew for each scrape. One that was not set is dropped. */
final class Series {
  private record Key(String name, List<String> labels) {}

  private static final class Cell {
    double value;
    boolean fresh;
  }

  private record Entry(Meter meter, Cell cell) {}

  private final MeterRegistry registry;
  private final Map<Key, Entry> entries = new HashMap<>();

  Series(MeterRegistry registry) {
    this.registry = registry;
  }

  /**
   * @param name a counter's ends in {@code _total}
   * @param labels names and values in turn
   */
  void set(String name, String help, double value, String... labels) {
    Cell cell =
        entries.computeIfAbsent(new Key(name, List.of(labels)), key -> add(name, help, labels))
            .cell;
    cell.value = value;
    cell.fresh = true;
  }

  void set(String name, String help, long value, String... labels) {
    set(name, help, (double) value, labels);
  }

  void flag(String name, String help, boolean value, String... labels) {
    set(name, help, value ? 1 : 0, labels);
  }

  void dropThoseNotSet() {
    for (var each = entries.values().iterator(); each.hasNext(); ) {
      Entry entry = each.next();
      if (!entry.cell.fresh) {
        registry.remove(entry.meter);
        each.remove();
      }
      entry.cell.fresh = false;
    }
  }

  private Entry add(String name, String help, String... labels) {
    var cell = new Cell();
    Meter meter =
        name.endsWith("_total")
            ? FunctionCounter.builder(name, cell, it -> it.value)
                .description(help)
                .tags(labels)
                .register(registry)
            : Gauge.builder(name, cell, it -> it.value)
                .description(help)
                .tags(labels)
                .register(registry);
    return new Entry(meter, cell);
  }
}
