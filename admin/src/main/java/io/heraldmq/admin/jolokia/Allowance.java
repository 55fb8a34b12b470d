package io.heraldmq.admin.jolokia;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Attribute;
import javax.management.MBeanInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that answers take. Jolokia builds an answer whole, and a short request can ask
 * for every bean many times over.
 */
final class Allowance implements AutoCloseable {
  // Estimates, of what one value or one described feature takes on its way to JSON.
  private static final long VALUE_BYTES = 200;
  private static final long FEATURE_BYTES = 1_000;
  private static final long BYTES_PER_CHARACTER = 8;

  private final AtomicLong sharedBytesLeft;
  private long spentBytes;

  /** All requests under way draw on the same bytes. */
  Allowance(AtomicLong sharedBytesLeft) {
    this.sharedBytesLeft = sharedBytesLeft;
  }

  /**
   * The server, with each of its results charged.
   *
   * @param listing whether the beans' descriptions go into the answer
   */
  MBeanServerConnection metering(MBeanServerConnection server, boolean listing) {
    InvocationHandler meter =
        (proxy, method, arguments) -> {
          try {
            Object result = method.invoke(server, arguments);
            if (method.getDeclaringClass() != Object.class) {
              spend(result instanceof MBeanInfo && !listing ? 0 : weigh(result));
            }
            return result;
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        };
    return (MBeanServerConnection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {MBeanServerConnection.class}, meter);
  }

  @Override
  public void close() {
    sharedBytesLeft.addAndGet(spentBytes);
  }

  private void spend(long bytes) {
    if (sharedBytesLeft.addAndGet(-bytes) < 0) {
      sharedBytesLeft.addAndGet(bytes);
      throw new IllegalArgumentException(
          "The answer would take too much of the broker's heap. Ask for fewer beans at a time");
    }
    spentBytes += bytes;
  }

  private static long weigh(@Nullable Object value) {
    if (value instanceof String text) {
      return VALUE_BYTES + BYTES_PER_CHARACTER * text.length();
    } else if (value instanceof ObjectName name) {
      return VALUE_BYTES + 2L * name.getCanonicalName().length();
    } else if (value instanceof Attribute attribute) {
      return weigh(attribute.getValue());
    } else if (value instanceof MBeanInfo info) {
      return FEATURE_BYTES * (info.getAttributes().length + info.getOperations().length);
    } else if (value instanceof Object[] items) {
      return weigh(Arrays.asList(items));
    } else if (value instanceof CompositeData row) {
      return weigh(row.values());
    } else if (value instanceof Map<?, ?> map) {
      return weigh(map.values());
    } else if (value instanceof Collection<?> items) {
      return VALUE_BYTES + items.stream().mapToLong(Allowance::weigh).sum();
    }
    return VALUE_BYTES;
  }
}
