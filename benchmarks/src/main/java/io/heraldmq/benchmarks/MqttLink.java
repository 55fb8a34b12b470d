package io.heraldmq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** An MQTT 3.1.1 connection that costs its client next to nothing. It uses one topic. */
final class MqttLink {
  private static final int CONNECT = 0x10;
  private static final int CONNACK = 0x20;
  private static final int PUBLISH = 0x30;
  private static final int PUBACK = 0x40;
  private static final int SUBSCRIBE = 0x82;
  private static final int SUBACK = 0x90;
  private static final int BUFFER_BYTES = 64 << 10;

  private final DataInputStream in;
  private final DataOutputStream out;
  private final byte[] topic;
  private final int qos;

  MqttLink(InetSocketAddress address, String clientId, boolean clean, String topic, int qos)
      throws IOException {
    var socket = new Socket(address.getAddress(), address.getPort());
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
    this.topic = topic.getBytes(UTF_8);
    this.qos = qos;
    begin(CONNECT, 12 + clientId.length());
    out.writeUTF("MQTT");
    out.write(new byte[] {4, (byte) (clean ? 2 : 0), 0, 0});
    out.writeUTF(clientId);
    out.flush();
    expect(CONNACK);
    if (in.readShort() != 0) {
      throw new FailedCheck("the broker refused an MQTT client");
    }
  }

  void subscribe() throws IOException {
    begin(SUBSCRIBE, 5 + topic.length);
    out.writeShort(1);
    writeTopic();
    out.write(qos);
    out.flush();
    expect(SUBACK);
    in.readShort();
    if (in.readByte() != qos) {
      throw new FailedCheck("the broker did not grant QoS " + qos);
    }
  }

  void publish(Body body) throws IOException {
    begin(PUBLISH | qos << 1, headerBytes() + body.bytes.length);
    writeTopic();
    if (qos > 0) {
      out.writeShort(packetIdOf(body.sequence()));
    }
    out.write(body.bytes);
  }

  void flush() throws IOException {
    out.flush();
  }

  void awaitConfirmation(int sequence) throws IOException {
    expect(PUBACK);
    if (in.readUnsignedShort() != packetIdOf(sequence)) {
      throw new FailedCheck("message " + sequence + " was confirmed out of order");
    }
  }

  /** Acknowledgements go out whenever there is nothing more to read. */
  Body receive(Body body) throws IOException {
    if (qos > 0 && in.available() == 0) {
      out.flush();
    }
    if (expect(PUBLISH | qos << 1) != headerBytes() + body.bytes.length) {
      throw new FailedCheck("a wrong body came");
    }
    in.skipNBytes(Short.BYTES + topic.length);
    if (qos > 0) {
      begin(PUBACK, Short.BYTES);
      out.writeShort(in.readShort());
    }
    in.readFully(body.bytes);
    return body.verify();
  }

  private int headerBytes() {
    return Short.BYTES + topic.length + (qos > 0 ? Short.BYTES : 0);
  }

  private static int packetIdOf(int sequence) {
    return sequence % 0xFFFF + 1;
  }

  private void writeTopic() throws IOException {
    out.writeShort(topic.length);
    out.write(topic);
  }

  private void begin(int type, int length) throws IOException {
    out.write(type);
    int rest = length;
    for (; rest > 0x7F; rest >>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }

  /** Returns the packet's length. */
  private int expect(int type) throws IOException {
    int came = in.readUnsignedByte();
    if (came != type) {
      throw new FailedCheck("MQTT packet %x came in place of %x".formatted(came, type));
    }
    int length = 0;
    for (int shift = 0, next = 0x80; next > 0x7F; shift += 7) {
      next = in.readUnsignedByte();
      length |= (next & 0x7F) << shift;
    }
    return length;
  }
}
