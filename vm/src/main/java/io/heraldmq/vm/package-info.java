/** The stock client's {@code vm://} transport. It works by being on the class path. */
@NullMarked
package io.heraldmq.vm;

import org.jspecify.annotations.NullMarked;
