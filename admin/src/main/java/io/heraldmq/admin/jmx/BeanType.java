package io.heraldmq.admin.jmx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import javax.management.AttributeNotFoundException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.jspecify.annotations.Nullable;

/** The attributes and operations of a kind of MBean, each a function of one immutable subject. */
final class BeanType<T> {
  interface Getter<T> {
    @Nullable Object get(T subject) throws JMException;
  }

  interface Action<T> {
    @Nullable Object run(T subject, Invocation call) throws JMException;
  }

  interface Command<T> {
    void run(T subject, Invocation call);
  }

  private final String className;
  private final Map<String, Getter<T>> getters = new HashMap<>();
  private final Map<String, Action<T>> actions = new HashMap<>();
  private final List<MBeanAttributeInfo> attributes = new ArrayList<>();
  private final List<MBeanOperationInfo> operations = new ArrayList<>();
  private volatile @Nullable MBeanInfo info;

  BeanType(String className) {
    this.className = className;
  }

  static <T> BeanType<T> named(String kind) {
    return new BeanType<>("io.heraldmq." + kind);
  }

  BeanType<T> attribute(MBeanAttributeInfo described, Getter<T> getter) {
    attributes.add(described);
    getters.put(described.getName(), getter);
    return this;
  }

  BeanType<T> attribute(String name, Class<?> type, Getter<T> getter) {
    return attribute(
        new MBeanAttributeInfo(name, type.getName(), name, true, false, false), getter);
  }

  BeanType<T> text(String name, Getter<T> getter) {
    return attribute(name, String.class, getter);
  }

  BeanType<T> flag(String name, Predicate<T> getter) {
    return attribute(name, boolean.class, getter::test);
  }

  BeanType<T> count(String name, ToLongFunction<T> getter) {
    return attribute(name, long.class, getter::applyAsLong);
  }

  BeanType<T> intCount(String name, ToLongFunction<T> getter) {
    return attribute(name, int.class, subject -> saturated(getter.applyAsLong(subject)));
  }

  BeanType<T> names(String name, Function<T, List<ObjectName>> getter) {
    return attribute(
        name, ObjectName[].class, subject -> getter.apply(subject).toArray(ObjectName[]::new));
  }

  /**
   * @param usage its name and its parameters' names, with spaces between. {@code max} is an int,
   *     {@code headers} a map, and any other a string.
   */
  BeanType<T> operation(String usage, Class<?> result, Action<T> action) {
    List<String> words = List.of(usage.split(" ", -1));
    List<MBeanParameterInfo> parameters = words.stream().skip(1).map(BeanType::parameter).toList();
    operations.add(
        new MBeanOperationInfo(
            words.get(0),
            words.get(0),
            parameters.toArray(MBeanParameterInfo[]::new),
            result.getName(),
            MBeanOperationInfo.UNKNOWN));
    actions.put(
        words.get(0) + parameters.stream().map(MBeanParameterInfo::getType).toList(), action);
    return this;
  }

  BeanType<T> command(String usage, Command<T> command) {
    return operation(
        usage,
        void.class,
        (subject, call) -> {
          command.run(subject, call);
          return null;
        });
  }

  static int saturated(long count) {
    return (int) Math.min(Integer.MAX_VALUE, count);
  }

  /** All beans of the type share it. */
  MBeanInfo info() {
    MBeanInfo made = info;
    if (made == null) {
      made =
          new MBeanInfo(
              className,
              className,
              attributes.toArray(MBeanAttributeInfo[]::new),
              null,
              operations.toArray(MBeanOperationInfo[]::new),
              null);
      info = made;
    }
    return made;
  }

  @Nullable Object read(T subject, String attribute) throws JMException {
    Getter<T> getter = getters.get(attribute);
    if (getter == null) {
      throw new AttributeNotFoundException("No such attribute: " + attribute);
    }
    return getter.get(subject);
  }

  @Nullable Object invoke(T subject, String operation, List<String> signature, Invocation call)
      throws JMException {
    Action<T> action = actions.get(operation + signature);
    if (action == null || signature.size() != call.arguments().size()) {
      String problem = "No such operation: " + operation + signature;
      throw new ReflectionException(new NoSuchMethodException(problem), problem);
    }
    return action.run(subject, call);
  }

  private static MBeanParameterInfo parameter(String name) {
    Class<?> type =
        switch (name) {
          case "max" -> int.class;
          case "headers" -> Map.class;
          default -> String.class;
        };
    return new MBeanParameterInfo(name, type.getName(), name);
  }
}
