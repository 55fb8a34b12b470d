package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.protocols.Tls;
import io.heraldmq.protocols.http.Sites;
import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the options in the URI of a connector, but for those of TLS and of its protocol. */
final class ConnectorOptionsReader {

  static final Rule LINK_STEALING =
      refuse("allowLinkStealing", "Herald refuses a client ID that is in use; set it to false")
          .unless(false);

  private static final List<Rule> RULES =
      List.of(
          notNeeded(
              alsoAsTransportOptions(
                  """
                  backlog closeAsync connectionTimeout daemon ioBufferSize keepAlive soLinger
                  socketBufferSize soTimeout soWriteTimeout stackSize tcpNoDelay threadName
                  useLocalHost useQueueForAccept reuseAddress"""),
              "it tunes Classic's sockets and threads"),
          notNeeded(
              """
              wireFormat.tcpNoDelayEnabled wireFormat.stackTraceEnabled wireFormat.version
              wireFormat.sizePrefixDisabled wireFormat.includePlatformDetails""",
              "Herald settles this with each client"),
          warn(
                  alsoAsTransportOptions("trace dynamicManagement"),
                  "Herald does not trace a connector's frames")
              .unless(false),
          warn(
              alsoAsTransportOptions(
                  "logWriterName startLogging jmxPort diffServ typeOfService minmumWireFormatVersion"),
              "Herald has no such option"),
          warn(
                  alsoAsTransportOptions("useInactivityMonitor useKeepAlive"),
                  "to switch keep-alives off, write wireFormat.maxInactivityDuration=0")
              .unless(true),
          warn(
              alsoAsTransportOptions(
                  """
                  maxInactivityDuration maxInactivityDurationInitalDelay keepAliveResponseRequired
                  connectAttemptTimeout"""),
              "only the wireFormat options set Herald's time limits"),
          warn("wireFormat.maxFrameSizeEnabled", "wireFormat.maxFrameSize always applies")
              .unless(true),
          LINK_STEALING);

  private ConnectorOptionsReader() {}

  static ConnectorConfig read(
      Optional<String> name, ConnectorUri uri, Element options, @Nullable Tls tls, Sites sites) {
    options.apply(RULES);
    uri.options().keySet().stream()
        .filter(option -> option.startsWith("jms."))
        .forEach(
            option ->
                options.judgeAttribute(option, Verdict.NOT_NEEDED, "only a client's URI uses it"));
    return new ConnectorConfig(
        name.orElse(uri.scheme() + "://" + uri.host() + ":" + uri.port()),
        uri.scheme(),
        uri.host(),
        uri.port(),
        options
            .value("maximumConnections", Values.intIn(1, Integer.MAX_VALUE))
            .orElse(ConnectorConfig.LOOPBACK.maximumConnections()),
        CarrierReader.has(uri.scheme())
            ? CarrierReader.read(uri.scheme(), options, sites)
            : Dialects.read(uri.scheme(), options),
        tls,
        false);
  }

  static long frameBytes(String value) {
    long bytes = Values.bytes(value);
    if (bytes == 0) {
      throw new BadValueException("must be more than 0");
    }
    return bytes;
  }

  static String alsoAsTransportOptions(String names) {
    return names.replaceAll("\\S+", "$0 transport.$0");
  }
}
