/** Applications of Herald. They use the stock ActiveMQ client and none of Herald's classes. */
@NullMarked
package io.heraldmq.examples;

import org.jspecify.annotations.NullMarked;
