/** MQTT 3.1, 3.1.1 and 5. Sessions, wills and retained messages are the engine's. */
@NullMarked
package io.heraldmq.protocols.mqtt;

import org.jspecify.annotations.NullMarked;
