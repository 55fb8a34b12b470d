package io.heraldmq.cluster.raft;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.jspecify.annotations.Nullable;

/** Reads one file of Ratis's log, as far as its entries are whole. */
final class LogFile {
  private static final Pattern NAME =
      Pattern.compile("log_(?:inprogress_\\d{1,18}|\\d{1,18}-(\\d{1,18}))");
  private static final int SECTOR_BYTES = 512;
  private static final int HEADER_BYTES = 8;

  /**
   * @param lastIndex the greatest there is, for the file that is still being written
   */
  record Name(Path path, long lastIndex) {
    boolean isNewest() {
      return lastIndex == Long.MAX_VALUE;
    }
  }

  private final byte[] bytes;
  private int position = HEADER_BYTES;

  LogFile(Path path) throws IOException {
    bytes = Files.readAllBytes(path);
  }

  /** Oldest first. */
  static List<Name> allUnder(Path folder) throws IOException {
    List<Name> names = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (name.matches()) {
          String last = name.group(1);
          names.add(new Name(file, last == null ? Long.MAX_VALUE : Long.parseLong(last)));
        }
      }
    }
    names.sort(Comparator.comparingLong(Name::lastIndex));
    return names;
  }

  /** Null unless a whole entry comes next. */
  @Nullable LogEntryProto next() throws IOException {
    int start = position;
    return skip()
        ? LogEntryProto.parseFrom(
            CodedInputStream.newInstance(bytes, start, position - start).readBytes())
        : null;
  }

  /** Passes the next entry, if that is whole. */
  boolean skip() throws IOException {
    long end = endOfEntry();
    if (end > bytes.length) {
      return false;
    }
    int sumAt = (int) end - Integer.BYTES;
    var sum = new CRC32C();
    sum.update(bytes, position, sumAt - position);
    boolean whole = (int) sum.getValue() == ByteBuffer.wrap(bytes).getInt(sumAt);
    if (whole) {
      position = (int) end;
    }
    return whole;
  }

  int position() {
    return position;
  }

  /** Whether something is written from here on, but a sector of the next entry is blank. */
  boolean looksTorn() throws IOException {
    long end = endOfEntry();
    if (end > bytes.length || isBlank(position, bytes.length)) {
      return false;
    }
    for (int at = position; at < end; ) {
      int next = Math.min(bytes.length, (at / SECTOR_BYTES + 1) * SECTOR_BYTES);
      if (isBlank(at, next)) {
        return true;
      }
      at = next;
    }
    return false;
  }

  /** An entry is its length as a varint, its bytes, and a checksum of both. */
  private long endOfEntry() throws IOException {
    if (position >= bytes.length) {
      return Long.MAX_VALUE;
    }
    CodedInputStream in = CodedInputStream.newInstance(bytes, position, bytes.length - position);
    try {
      long length = Integer.toUnsignedLong(in.readRawVarint32());
      return position + length + in.getTotalBytesRead() + Integer.BYTES;
    } catch (InvalidProtocolBufferException noLength) {
      return Long.MAX_VALUE;
    }
  }

  private boolean isBlank(int from, int to) {
    return IntStream.range(from, to).allMatch(at -> bytes[at] == 0);
  }
}
