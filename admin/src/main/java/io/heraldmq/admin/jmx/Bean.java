package io.heraldmq.admin.jmx;

import java.util.List;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.JMException;
import org.jspecify.annotations.Nullable;

/** One MBean, as it was at a snapshot. */
record Bean<T>(BeanType<T> type, T subject) {
  @Nullable Object read(String attribute) throws JMException {
    return type.read(subject, attribute);
  }

  /** As JMX asks, it leaves out those that cannot be read. */
  AttributeList read(String[] attributes) {
    var values = new AttributeList();
    for (String attribute : attributes) {
      try {
        values.add(new Attribute(attribute, read(attribute)));
      } catch (JMException absent) {
        // The caller sees what is missing.
      }
    }
    return values;
  }

  @Nullable Object invoke(String operation, List<String> signature, Invocation call)
      throws JMException {
    return type.invoke(subject, operation, signature, call);
  }
}
