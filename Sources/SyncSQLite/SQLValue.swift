import FoundationEssentials
import SyncCore

/// What SQLite can be given for a parameter.
package enum SQLValue: Sendable {
  case null
  case integer(Int)
  case text(String)
  case blob([UInt8])
}

/// A type that has a form in the database. Times and durations are whole seconds there.
package protocol SQLBindable {
  var sqlValue: SQLValue { get }
}

extension Int: SQLBindable {
  package var sqlValue: SQLValue { .integer(self) }
}

extension Bool: SQLBindable {
  package var sqlValue: SQLValue { .integer(self ? 1 : 0) }
}

extension Date: SQLBindable {
  package var sqlValue: SQLValue { .integer(unixSeconds) }
}

extension Duration: SQLBindable {
  package var sqlValue: SQLValue { .integer(wholeSeconds) }
}

extension String: SQLBindable {
  package var sqlValue: SQLValue { .text(self) }
}

extension [UInt8]: SQLBindable {
  package var sqlValue: SQLValue { .blob(self) }
}

extension Optional: SQLBindable where Wrapped: SQLBindable {
  package var sqlValue: SQLValue { self?.sqlValue ?? .null }
}
