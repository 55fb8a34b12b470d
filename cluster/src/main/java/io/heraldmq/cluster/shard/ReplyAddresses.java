package io.heraldmq.cluster.shard;

import io.heraldmq.message.Destination;
import io.heraldmq.openwire.Command;
import io.heraldmq.openwire.ControlCommand;
import io.heraldmq.openwire.DestinationInfo;
import io.heraldmq.openwire.MessageDispatch;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The stock client refuses to reply to a temporary destination that it has not heard of. Group 0
 * announces those, so a request from another group must not overtake the announcement.
 */
final class ReplyAddresses {
  private static final int MOST_REMEMBERED = 1_024;

  private final Links links;
  private final Set<Destination> announced = new LinkedHashSet<>();

  ReplyAddresses(Links links) {
    this.links = links;
  }

  /** If not, that group's link is resumed once it may. */
  boolean mayPass(int group, Command command) {
    if (!(command instanceof MessageDispatch dispatch) || dispatch.message() == null) {
      return true;
    }
    if (dispatch.message().dataStructure() instanceof DestinationInfo news && group == 0) {
      remember(news.destination());
    }
    Destination replyTo = dispatch.message().message().replyTo();
    if (group == 0 || replyTo == null || !replyTo.isTemporary() || announced.contains(replyTo)) {
      return true;
    }
    Link held = links.of(group);
    // It asks for nothing, but its reply follows all that group 0 had to tell this client.
    links
        .of(0)
        .ask(
            id -> new ControlCommand(id, true, null),
            reply -> {
              remember(replyTo);
              held.resume();
            });
    return false;
  }

  private void remember(Destination destination) {
    if (destination.isTemporary()
        && announced.add(destination)
        && announced.size() > MOST_REMEMBERED) {
      announced.remove(announced.iterator().next());
    }
  }
}
