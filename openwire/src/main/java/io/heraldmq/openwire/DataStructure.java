package io.heraldmq.openwire;

/** What an advisory message or a {@link DataResponse} may carry. */
public sealed interface DataStructure permits Command, NetworkBridgeFilter, SubscriptionInfo {}
