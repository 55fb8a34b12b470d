package io.heraldmq.protocols.amqp;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineHandler;
import org.apache.qpid.protonj2.engine.EngineHandlerContext;
import org.apache.qpid.protonj2.engine.EnginePipeline;
import org.apache.qpid.protonj2.engine.IncomingAMQPEnvelope;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.LinkState;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Performative;
import org.apache.qpid.protonj2.types.transport.SessionError;
import org.jspecify.annotations.Nullable;

/**
 * A connection's sessions and links. It stands in the protocol engine's pipeline, since a link must
 * be tidied up before that engine hears of its end.
 */
final class Sessions implements EngineHandler {
  private static final int MOST_LINKS = 4_096;
  private static final String PERFORMATIVE_HANDLER = "amqp";

  private final Wire wire;
  private final Map<Integer, SessionLinks> byChannel = new HashMap<>();
  private @Nullable Requests requests;
  private int linkCount;
  // Of the frame in hand. The protocol engine does not tell its listeners.
  private int channel;
  private long handle;

  Sessions(Wire wire) {
    this.wire = wire;
  }

  void joinPipeline(Engine engine) {
    EnginePipeline pipeline = engine.pipeline();
    EngineHandler performatives = pipeline.find(PERFORMATIVE_HANDLER);
    pipeline.remove(PERFORMATIVE_HANDLER);
    pipeline.addFirst("sessions", this).addFirst(PERFORMATIVE_HANDLER, performatives);
    engine
        .connection()
        .sessionOpenHandler(this::onBegin)
        .senderOpenHandler(link -> onAttach(link, new ConsumerLink(session(), link)))
        .receiverOpenHandler(
            link ->
                onAttach(
                    link,
                    link.getRemoteTarget() instanceof Coordinator
                        ? new CoordinatorLink(session(), link)
                        : new ProducerLink(session(), link)));
  }

  void serve(Requests admitted) {
    requests = admitted;
  }

  /** The protocol engine would swallow some exceptions, so none is left to it. */
  @Override
  public void handleRead(EngineHandlerContext context, IncomingAMQPEnvelope frame) {
    try {
      Performative performative = frame.getBody();
      channel = frame.getChannel();
      before(performative);
      context.fireRead(frame);
      if (performative instanceof Flow flow && wire.endReason() == null) {
        session().onFlow(flow);
      }
    } catch (RuntimeException cause) {
      wire.fail(cause);
    }
  }

  private void before(Performative performative) {
    if (requests == null && !(performative instanceof Open)) {
      throw new Offence(AmqpError.ILLEGAL_STATE, "its first frame was not an open");
    } else if (performative instanceof Flow flow && flow.getLinkCredit() > Integer.MAX_VALUE) {
      // The protocol engine would take it for a negative number.
      flow.setLinkCredit(Integer.MAX_VALUE);
    } else if (performative instanceof Begin begin) {
      checkBegin(begin);
    } else if (performative instanceof Attach attach) {
      handle = attach.getHandle();
      if (session().has(handle)) {
        throw new Offence(SessionError.HANDLE_IN_USE, "it attached two links with one handle");
      } else if (++linkCount > MOST_LINKS) {
        throw Offence.overLimit("a connection may have " + MOST_LINKS + " links");
      }
    } else if (performative instanceof Detach detach) {
      session().remove(detach.getHandle()).end();
      linkCount--;
    } else if (performative instanceof End) {
      linkCount -= session().endLinks();
      byChannel.remove(channel);
    } else if (performative instanceof Close) {
      byChannel.values().forEach(SessionLinks::endLinks);
    }
  }

  private void checkBegin(Begin begin) {
    if (begin.hasRemoteChannel()) {
      throw new Offence(AmqpError.ILLEGAL_STATE, "it answered a begin that was never sent");
    } else if (channel >= Conversation.MOST_SESSIONS) {
      throw new Offence(
          ConnectionError.FRAMING_ERROR,
          "a connection may have " + Conversation.MOST_SESSIONS + " sessions");
    }
  }

  private void onBegin(Session session) {
    byChannel.put(channel, new SessionLinks(requireNonNull(requests), session));
    session.closeHandler(Session::close).open();
  }

  private void onAttach(Link<?> link, BrokerLink ours) {
    if (link.getState() != LinkState.IDLE) {
      throw new Offence(AmqpError.ILLEGAL_STATE, "it attached two links with one name");
    }
    session().add(handle, ours);
    ours.attach();
  }

  private SessionLinks session() {
    SessionLinks session = byChannel.get(channel);
    if (session == null) {
      throw new Offence(AmqpError.ILLEGAL_STATE, "channel " + channel + " has no session");
    }
    return session;
  }
}
