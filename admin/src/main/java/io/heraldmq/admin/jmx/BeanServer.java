package io.heraldmq.admin.jmx;

import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Caller;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectInstance;
import javax.management.ObjectName;
import javax.management.QueryExp;
import org.jspecify.annotations.Nullable;

/**
 * The MBean server that one caller sees. It answers the methods that are named here, and refuses
 * every other: nothing is set, created or registered. Only the JDK's own exceptions leave it.
 */
final class BeanServer implements InvocationHandler {
  private final Catalog catalog;
  private final JvmBeans jvm;
  private final Supplier<Caller> caller;

  private BeanServer(Catalog catalog, JvmBeans jvm, Supplier<Caller> caller) {
    this.catalog = catalog;
    this.jvm = jvm;
    this.caller = caller;
  }

  /** The caller is asked for at each use, and may refuse with a SecurityException. */
  static MBeanServer of(Catalog catalog, JvmBeans jvm, Supplier<Caller> caller) {
    return (MBeanServer)
        Proxy.newProxyInstance(
            BeanServer.class.getClassLoader(),
            new Class<?>[] {MBeanServer.class},
            new BeanServer(catalog, jvm, caller));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It stands in for Object.equals.
  public @Nullable Object invoke(Object server, Method method, Object[] given) throws JMException {
    try {
      return switch (method.getName()) {
        case "equals" -> server == given[0];
        case "hashCode" -> hashCode();
        case "toString" -> toString();
        case "getClassLoaderRepository" -> jvm.holder.getClassLoaderRepository();
        case "getClassLoaderFor" -> ClassLoader.getPlatformClassLoader();
        default -> answer(caller.get(), method.getName(), given);
      };
    } catch (AdminException refusal) {
      throw switch (refusal.kind()) {
        case FORBIDDEN -> new SecurityException(refusal.getMessage());
        case INVALID, NOT_FOUND -> new IllegalArgumentException(refusal.getMessage());
        case CONFLICT, NO_SPACE, UNAVAILABLE -> new IllegalStateException(refusal.getMessage());
      };
    }
  }

  private @Nullable Object answer(Caller by, String method, Object[] given) throws JMException {
    return switch (method) {
      case "getAttribute" -> bean(given[0]).read((String) given[1]);
      case "getAttributes" -> bean(given[0]).read((String[]) given[1]);
      case "getMBeanInfo" -> bean(given[0]).type().info();
      case "invoke" ->
          run(by, bean(given[0]), (String) given[1], (Object[]) given[2], (String[]) given[3]);
      case "isRegistered" -> find((ObjectName) given[0]) != null;
      case "isInstanceOf" -> bean(given[0]).type().info().getClassName().equals(given[1]);
      case "getObjectInstance" -> instance((ObjectName) given[0], bean(given[0]));
      case "queryNames" ->
          new HashSet<>(matching((ObjectName) given[0], (QueryExp) given[1]).keySet());
      case "queryMBeans" ->
          matching((ObjectName) given[0], (QueryExp) given[1]).entrySet().stream()
              .map(each -> instance(each.getKey(), each.getValue()))
              .collect(Collectors.toCollection(HashSet::new));
      case "getMBeanCount" -> matching(null, null).size();
      case "getDefaultDomain" -> catalog.names.of().getDomain();
      case "getDomains" ->
          Stream.concat(Stream.of(catalog.names.of()), jvm.beans.keySet().stream())
              .map(ObjectName::getDomain)
              .distinct()
              .toArray(String[]::new);
      // No bean sends any, but consoles give up if they may not listen.
      case "addNotificationListener", "removeNotificationListener" -> null;
      default -> throw new SecurityException("Herald does not allow " + method);
    };
  }

  private @Nullable Object run(
      Caller by,
      Bean<?> bean,
      String operation,
      @Nullable Object @Nullable [] arguments,
      String @Nullable [] signature)
      throws JMException {
    try {
      return bean.invoke(
          operation,
          signature == null ? List.of() : Arrays.asList(signature),
          new Invocation(
              catalog.admin, by, arguments == null ? List.of() : Arrays.asList(arguments)));
    } finally {
      catalog.forget();
    }
  }

  private @Nullable Bean<?> find(ObjectName name) {
    Bean<?> ofJvm = jvm.beans.get(name);
    return ofJvm != null ? ofJvm : catalog.find(name);
  }

  private Bean<?> bean(Object name) throws InstanceNotFoundException {
    Bean<?> bean = find((ObjectName) name);
    if (bean == null) {
      throw new InstanceNotFoundException(name.toString());
    }
    return bean;
  }

  private Map<ObjectName, Bean<?>> matching(@Nullable ObjectName asked, @Nullable QueryExp query) {
    if (query != null && !(query instanceof ObjectName)) {
      throw new SecurityException("Herald finds beans by their names only");
    }
    ObjectName pattern = requireNonNullElse(asked, ObjectName.WILDCARD);
    Map<ObjectName, Bean<?>> found = new HashMap<>(jvm.beans);
    if (pattern.isDomainPattern() || pattern.getDomain().equals(catalog.names.of().getDomain())) {
      found.putAll(catalog.all());
    }
    found
        .keySet()
        .removeIf(
            name ->
                !pattern.apply(name) || (query instanceof ObjectName also && !also.apply(name)));
    return found;
  }

  private static ObjectInstance instance(ObjectName name, Bean<?> bean) {
    return new ObjectInstance(name, bean.type().info().getClassName());
  }
}
