package io.heraldmq.protocols.amqp;

import io.heraldmq.engine.Refusal;
import io.heraldmq.message.Destination;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** The broker's end of a link: how it is answered, refused and ended. */
abstract class BrokerLink {
  final SessionLinks session;
  final Requests requests;

  private final Link<?> link;
  private @Nullable Destination temporary;
  private boolean ended;

  BrokerLink(SessionLinks session, Link<?> link) {
    this.session = session;
    this.link = link;
    requests = session.requests;
  }

  /** Asks the broker for what the link stands for, and opens it. */
  abstract void open() throws Refusal;

  /** Gives up what the link has in the broker. */
  abstract void release();

  /** Settles every delivery, which the protocol engine would keep until the session ends. */
  abstract void forgetDeliveries();

  /** The client has closed the link for good. */
  void onClosed() {
    link.close();
  }

  final void attach() {
    link.closeHandler(closed -> onClosed());
    link.detachHandler(detached -> link.detach());
    try {
      open();
    } catch (Refusal refusal) {
      // An attach without the broker's terminus says that the detach with the error follows.
      link.open();
      fail(Errors.of(refusal));
    }
  }

  /** It ends with this link, or with the connection if it has a consumer then. */
  final Destination createTemporary(Symbol @Nullable [] capabilities) throws Refusal {
    temporary = requests.createTemporary(Addresses.namesTopic(capabilities));
    return temporary;
  }

  final boolean hasEnded() {
    return ended;
  }

  final void fail(ErrorCondition error) {
    end();
    link.setCondition(error);
    link.close();
  }

  final void end() {
    if (ended) {
      return;
    }
    ended = true;
    requests.wire.silently(this::forgetDeliveries);
    release();
    Destination doomed = temporary;
    if (doomed != null) {
      requests.perform(() -> requests.client.removeDestination(doomed));
    }
  }
}
