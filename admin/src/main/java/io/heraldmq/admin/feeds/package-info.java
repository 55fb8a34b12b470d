/** The XML pages of ActiveMQ's console that monitoring agents read. */
@NullMarked
package io.heraldmq.admin.feeds;

import org.jspecify.annotations.NullMarked;
