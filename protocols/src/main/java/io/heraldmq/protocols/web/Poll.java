package io.heraldmq.protocols.web;

import io.heraldmq.protocols.http.Exchange;
import io.heraldmq.protocols.http.Response;
import java.util.List;
import java.util.function.Function;

/**
 * A request that waits for messages.
 *
 * @param answer makes the response, also of no parcels; it runs off the engine thread
 */
record Poll(Exchange exchange, long timeoutMillis, Function<List<Parcel>, Response> answer) {}
