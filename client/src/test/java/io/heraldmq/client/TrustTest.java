package io.heraldmq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TrustTest {
  @Test
  void nestedArraysCannotEachClaimTheWholeAllowance() throws Exception {
    byte[] body = serialized(new Object[] {new Object[] {new Object[0]}});
    // An inner array takes ten bytes, which end with its length.
    for (int fromEnd : new int[] {4, 14, 24}) {
      ByteBuffer.wrap(body).putInt(body.length - fromEnd, 5 * body.length);
    }

    assertThatThrownBy(() -> Trust.USUAL.read(body))
        .isInstanceOf(InvalidClassException.class)
        .hasMessageContaining("REJECTED");
  }

  @Test
  void manySmallHashTablesFitTheAllowance() throws Exception {
    List<Set<Integer>> sets = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      sets.add(new HashSet<>(Set.of(1)));
    }

    assertThat(new Trust(List.of("java.util")).read(serialized(sets))).isEqualTo(sets);
  }

  private static byte[] serialized(Object object) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }
}
