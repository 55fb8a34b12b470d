/** A clean broker for each test: {@link io.heraldmq.junit.HeraldExtension}. */
@NullMarked
package io.heraldmq.junit;

import org.jspecify.annotations.NullMarked;
