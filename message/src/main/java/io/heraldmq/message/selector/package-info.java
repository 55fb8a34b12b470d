/** JMS message selectors, with ActiveMQ's additions. See {@code docs/selectors.md}. */
@NullMarked
package io.heraldmq.message.selector;

import org.jspecify.annotations.NullMarked;
