/** What lets the examples run anywhere: throwaway servers, sample data and a launcher. No application needs it. */
package io.github.camelcdc.examples.support;
