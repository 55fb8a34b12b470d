package io.heraldmq.admin.jmx;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import javax.management.openmbean.TabularDataSupport;
import javax.management.openmbean.TabularType;
import org.jspecify.annotations.Nullable;

/** Gathers the items of a {@link CompositeData} together with their types. */
final class Row {
  private final Map<String, OpenType<?>> types = new LinkedHashMap<>();
  private final Map<String, @Nullable Object> values = new HashMap<>();

  Row put(String name, OpenType<?> type, @Nullable Object value) {
    types.put(name, type);
    values.put(name, value);
    return this;
  }

  Row text(String name, @Nullable Object value) {
    return put(name, SimpleType.STRING, value == null ? null : value.toString());
  }

  CompositeData build(String typeName) throws OpenDataException {
    String[] names = types.keySet().toArray(String[]::new);
    var type =
        new CompositeType(
            typeName, typeName, names, names, types.values().toArray(OpenType<?>[]::new));
    return new CompositeDataSupport(type, values);
  }

  /** An empty table for rows with the same items as this one. */
  TabularData table(String typeName, String key) throws OpenDataException {
    CompositeType rowType = build(typeName).getCompositeType();
    return new TabularDataSupport(new TabularType(typeName, typeName, rowType, new String[] {key}));
  }
}
