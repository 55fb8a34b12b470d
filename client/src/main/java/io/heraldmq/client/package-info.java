/**
 * Herald's Jakarta Messaging 3.1 client. Start at {@link
 * io.heraldmq.client.HeraldConnectionFactory}.
 */
@NullMarked
package io.heraldmq.client;

import org.jspecify.annotations.NullMarked;
