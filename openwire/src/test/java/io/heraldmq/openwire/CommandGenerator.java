package io.heraldmq.openwire;

import io.heraldmq.message.Blob;
import io.heraldmq.message.BodyType;
import io.heraldmq.message.Message;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up commands that a version can carry, by filling every record component at random. */
final class CommandGenerator {
  private static final Map<Class<?>, Integer> FIRST_VERSIONS =
      Map.of(MessagePull.class, 2, ProducerAck.class, 3, BrokerSubscriptionInfo.class, 12);
  private static final List<String> ENDINGS =
      List.of("", "", "", "é", "日本", "\0x", "😀", "y".repeat(300));
  private static final long[] EDGES = {
    0, 1, -1, 0xFFFF, 0x1_0000, 0xFFFF_FFFFL, 0x1_0000_0000L, Long.MIN_VALUE
  };
  private static final int MAX_DEPTH = 5;

  private final Random random;
  private final int version;
  // Reusing values makes the caches hit.
  private final Map<Class<?>, List<Object>> earlier = new HashMap<>();

  CommandGenerator(long seed, int version) {
    random = new Random(seed);
    this.version = version;
  }

  /** One command of each class, and a message of each body type. */
  List<Command> oneOfEach() {
    List<Command> commands = new ArrayList<>();
    for (Class<?> type : kindsOf(Command.class)) {
      commands.add((Command) value(type, 0));
    }
    for (BodyType body : bodyTypes()) {
      commands.add(WireMessage.send(1, true, message(body), null));
    }
    return commands;
  }

  private List<Class<?>> kindsOf(Class<?> type) {
    if (type.isSealed()) {
      return Arrays.stream(type.getPermittedSubclasses())
          .flatMap(kind -> kindsOf(kind).stream())
          .toList();
    }
    return type == WireFormatInfo.class || FIRST_VERSIONS.getOrDefault(type, 1) > version
        ? List.of()
        : List.of(type);
  }

  private List<BodyType> bodyTypes() {
    return Arrays.stream(BodyType.values())
        .filter(body -> body != BodyType.BLOB || version >= 3)
        .toList();
  }

  private Object value(Type generic, int depth) {
    if (generic instanceof ParameterizedType list) {
      return Stream.generate(() -> value(list.getActualTypeArguments()[0], depth + 1))
          .limit(depth >= MAX_DEPTH - 2 ? 0 : random.nextInt(3))
          .toList();
    }
    Class<?> type = (Class<?>) generic;
    if (type.isSealed()) {
      return value(pick(kindsOf(type)), depth);
    } else if (type.isEnum()) {
      return pick(List.of(type.getEnumConstants()));
    } else if (type == Message.class) {
      return message(pick(bodyTypes()));
    } else if (type == Failure.class) {
      return failure();
    } else if (type.isRecord()) {
      return record(type, depth);
    }
    return switch (type.getSimpleName()) {
      case "boolean" -> random.nextBoolean();
      // The stock classes keep a priority within 0 to 9.
      case "byte" -> (byte) random.nextInt(10);
      case "int" -> random.nextInt();
      case "long" ->
          random.nextBoolean()
              ? EDGES[random.nextInt(EDGES.length)]
              : random.nextLong() >>> random.nextInt(64);
      case "String" -> "s" + random.nextInt(1000) + pick(ENDINGS);
      case "byte[]" -> bytes();
      default -> throw new AssertionError(type);
    };
  }

  private Object record(Class<?> type, int depth) {
    List<Object> made = earlier.computeIfAbsent(type, unused -> new ArrayList<>());
    if (!made.isEmpty() && random.nextBoolean()) {
      return pick(made);
    }
    RecordComponent[] parts = type.getRecordComponents();
    Object[] values =
        Arrays.stream(parts)
            .map(part -> isLeftOut(part, depth) ? null : value(part.getGenericType(), depth + 1))
            .toArray();
    try {
      Object record =
          type.getConstructor(
                  Arrays.stream(parts).map(RecordComponent::getType).toArray(Class<?>[]::new))
              .newInstance(values);
      if (!(record instanceof DataStructure)) {
        made.add(record);
      }
      return record;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName(), e);
    }
  }

  private boolean isLeftOut(RecordComponent part, int depth) {
    boolean optional =
        part.getAnnotatedType().isAnnotationPresent(Nullable.class)
            && part.getDeclaringRecord() != TransactionInfo.class;
    return part.getName().equals("subject")
        || part.getName().equals("envelope")
        || (optional && (depth >= MAX_DEPTH || random.nextInt(3) == 0));
  }

  private Message message(BodyType body) {
    return ((Message) record(Message.class, 0))
        .toBuilder()
            .bodyType(body)
            .blob(body == BodyType.BLOB ? (Blob) record(Blob.class, 0) : null)
            .build();
  }

  private Failure failure() {
    return new Failure(
        pick(List.of("java.lang.IllegalStateException", "java.lang.SecurityException")),
        (String) value(String.class, 0),
        random.nextBoolean() ? failure() : null);
  }

  private byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(40)];
    random.nextBytes(bytes);
    return bytes;
  }

  private <T> T pick(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }
}
