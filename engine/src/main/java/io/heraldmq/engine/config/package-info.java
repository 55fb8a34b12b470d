/** What an operator can decide about the engine, apart from the file that says it. */
@NullMarked
package io.heraldmq.engine.config;

import org.jspecify.annotations.NullMarked;
