package io.heraldmq.openwire;

/** What one frame holds. */
public sealed interface Command extends DataStructure
    permits BrokerInfo,
        BrokerSubscriptionInfo,
        ConnectionControl,
        ConnectionError,
        ConnectionInfo,
        ConsumerControl,
        ConsumerInfo,
        ControlCommand,
        DestinationInfo,
        FlushCommand,
        KeepAliveInfo,
        MessageAck,
        MessageDispatch,
        MessageDispatchNotification,
        MessagePull,
        ProducerAck,
        ProducerInfo,
        RemoveInfo,
        RemoveSubscriptionInfo,
        Reply,
        SessionInfo,
        ShutdownInfo,
        TransactionInfo,
        WireFormatInfo,
        WireMessage {
  /** The sender's number for this command, which a {@link Reply} quotes. */
  int commandId();

  boolean responseRequired();
}
