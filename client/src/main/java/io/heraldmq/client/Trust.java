package io.heraldmq.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The packages, with those beneath them, whose classes an object message may name. */
record Trust(List<String> packages) implements Serializable {
  static final Trust ALL = new Trust(List.of("*"));
  static final Trust USUAL = new Trust(List.of());

  /** Values that run no code of another class when they are read. */
  private static final Set<String> PLAIN =
      Set.of(
          "java.lang.Boolean",
          "java.lang.Byte",
          "java.lang.Character",
          "java.lang.Double",
          "java.lang.Enum",
          "java.lang.Float",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Number",
          "java.lang.Object",
          "java.lang.Short",
          "java.lang.String");

  private static final int MOST_DEPTH = 500;

  // A hash table's array is several times as long as the bytes that fill it.
  private static final int MOST_ELEMENTS_PER_BYTE = 8;

  @Nullable Serializable read(byte[] body) throws IOException, ClassNotFoundException {
    try (var in = new CheckedInput(body)) {
      // One allowance for all arrays, since each is allocated before the ones inside it are read.
      var elementsLeft = new AtomicLong((long) MOST_ELEMENTS_PER_BYTE * body.length);
      ObjectInputFilter limits =
          next ->
              next.depth() > MOST_DEPTH
                      || elementsLeft.addAndGet(-Math.max(0, next.arrayLength())) < 0
                  ? ObjectInputFilter.Status.REJECTED
                  : ObjectInputFilter.Status.UNDECIDED;
      in.setObjectInputFilter(ObjectInputFilter.merge(limits, in.getObjectInputFilter()));
      return (Serializable) in.readObject();
    }
  }

  private void check(String className) throws InvalidClassException {
    String element = className.replaceFirst("^\\[+L(.*);$", "$1");
    if (!element.matches("\\[+[ZBCSIJFD]")
        && !PLAIN.contains(element)
        && packages.stream()
            .noneMatch(name -> name.equals("*") || element.startsWith(name + "."))) {
      throw new InvalidClassException(
          element + " is not in a trusted package; see HeraldConnectionFactory.setTrustedPackages");
    }
  }

  /** Checks each name before its class is loaded. */
  private final class CheckedInput extends ObjectInputStream {
    CheckedInput(byte[] body) throws IOException {
      super(new ByteArrayInputStream(body));
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      check(type.getName());
      try {
        return Class.forName(type.getName(), false, Thread.currentThread().getContextClassLoader());
      } catch (ClassNotFoundException e) {
        return super.resolveClass(type);
      }
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces)
        throws IOException, ClassNotFoundException {
      for (String name : interfaces) {
        check(name);
      }
      return super.resolveProxyClass(interfaces);
    }
  }
}
