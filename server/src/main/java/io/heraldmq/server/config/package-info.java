/** A broker's settings, and the reader of {@code activemq.xml}. */
@NullMarked
package io.heraldmq.server.config;

import org.jspecify.annotations.NullMarked;
