package io.heraldmq.admin.json;

import io.heraldmq.admin.AdminException;
import io.heraldmq.message.Destination;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Jackson, set up once and only when first needed. A destination is its qualified name. */
public final class Json {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .addModule(
              new SimpleModule().addSerializer(Destination.class, ToStringSerializer.instance))
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private Json() {}

  public static byte[] write(Object value) {
    return MAPPER.writeValueAsBytes(value);
  }

  /** No bytes give a missing node. */
  public static JsonNode read(byte[] bytes) {
    try {
      return MAPPER.readTree(bytes);
    } catch (JacksonException e) {
      throw AdminException.invalid("This is not JSON: " + e.getOriginalMessage());
    }
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** The fields of a record, to which more can be added. */
  public static ObjectNode fieldsOf(Record value) {
    return MAPPER.valueToTree(value);
  }
}
