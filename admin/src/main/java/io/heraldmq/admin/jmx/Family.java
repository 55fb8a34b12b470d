package io.heraldmq.admin.jmx;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The beans that come from one list of the admin service, which it fetches only when asked. */
final class Family<T> {
  private final Supplier<List<T>> source;
  private final Function<T, ObjectName> nameOf;
  private final Function<T, BeanType<T>> typeOf;
  private final Supplier<Duration> lifetime;
  private final Map<String, Map<Object, List<ObjectName>>> indexes = new HashMap<>();
  private @Nullable Map<ObjectName, Bean<T>> beans;
  private long takenNanos;
  private volatile int lastSize;

  Family(
      Supplier<List<T>> source,
      Function<T, ObjectName> nameOf,
      Function<T, BeanType<T>> typeOf,
      Supplier<Duration> lifetime) {
    this.source = source;
    this.nameOf = nameOf;
    this.typeOf = typeOf;
    this.lifetime = lifetime;
  }

  /** Of two subjects with the same object name, the first has it. */
  synchronized Map<ObjectName, Bean<T>> beans() {
    if (beans == null || System.nanoTime() - takenNanos >= lifetime.get().toNanos()) {
      Map<ObjectName, Bean<T>> fresh = new LinkedHashMap<>();
      for (T subject : source.get()) {
        fresh.putIfAbsent(nameOf.apply(subject), new Bean<>(typeOf.apply(subject), subject));
      }
      indexes.clear();
      beans = fresh;
      lastSize = fresh.size();
      takenNanos = System.nanoTime();
    }
    return beans;
  }

  List<ObjectName> namesWhere(Predicate<T> test) {
    return beans().entrySet().stream()
        .filter(each -> test.test(each.getValue().subject()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** For a question that each of many other beans asks. An index always has the same key. */
  synchronized List<ObjectName> namesBy(String index, Function<T, Object> key, Object value) {
    Map<ObjectName, Bean<T>> all = beans();
    return indexes
        .computeIfAbsent(
            index,
            absent ->
                all.entrySet().stream()
                    .collect(
                        Collectors.groupingBy(
                            each -> key.apply(each.getValue().subject()),
                            Collectors.mapping(Map.Entry::getKey, Collectors.toList()))))
        .getOrDefault(value, List.of());
  }

  int lastSize() {
    return lastSize;
  }

  synchronized void forget() {
    beans = null;
  }
}
