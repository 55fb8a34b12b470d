package io.heraldmq.admin.api;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.AdminException;
import io.heraldmq.message.Destination;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list of views, searched and sorted by their fields. That is done off the engine's
 * thread, and before anything is turned into JSON.
 *
 * @param total how many the search found
 */
public record Listing(int total, List<?> items) {
  private static final int USUAL_LIMIT = 1_000;

  public static <T extends Record> Listing of(
      Call call, Class<T> type, List<T> all, String usualSort) {
    String search = call.text("search");
    List<T> found = search == null ? all : all.stream().filter(containing(type, search)).toList();
    Comparator<T> order = by(type, requireNonNullElse(call.text("sort"), usualSort));
    return new Listing(
        found.size(),
        found.stream()
            .sorted(call.descending(false) ? order.reversed() : order)
            .skip(call.number("offset", 0, 0, Long.MAX_VALUE))
            .limit(call.number("limit", USUAL_LIMIT, 0, Long.MAX_VALUE))
            .toList());
  }

  private static <T> Predicate<T> containing(Class<T> type, String search) {
    String wanted = search.toLowerCase(Locale.ROOT);
    List<Method> texts =
        Stream.of(type.getRecordComponents())
            .filter(
                field -> field.getType() == String.class || field.getType() == Destination.class)
            .map(RecordComponent::getAccessor)
            .toList();
    return view ->
        texts.stream()
            .map(field -> valueOf(view, List.of(field)))
            .map(value -> value instanceof Destination named ? named.name() : (String) value)
            .anyMatch(text -> text != null && text.toLowerCase(Locale.ROOT).contains(wanted));
  }

  private static <T> Comparator<T> by(Class<T> type, String sort) {
    List<Method> path = new ArrayList<>();
    Class<?> owner = type;
    for (String name : sort.split("\\.", -1)) {
      RecordComponent field =
          Stream.ofNullable(owner.getRecordComponents())
              .flatMap(Stream::of)
              .filter(each -> each.getName().equals(name))
              .findFirst()
              .orElseThrow(
                  () -> AdminException.invalid("There is no field '" + sort + "' to sort by"));
      path.add(field.getAccessor());
      owner = field.getType();
    }
    return (a, b) -> compare(valueOf(a, path), valueOf(b, path));
  }

  private static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    return a instanceof Number x && b instanceof Number y
        ? Double.compare(x.doubleValue(), y.doubleValue())
        : a.toString().compareToIgnoreCase(b.toString());
  }

  private static @Nullable Object valueOf(Object view, List<Method> path) {
    try {
      Object value = view;
      for (int i = 0; i < path.size() && value != null; i++) {
        value = path.get(i).invoke(value);
      }
      return value;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A view's fields must be public", e);
    }
  }
}
