import CSyncSQLite
import FoundationEssentials
import SyncCore

/// A value that can be bound to a statement. Values never become part of the SQL text.
package protocol SQLValue {
  func bind(to parameter: Parameter) -> Bool
}

package struct Parameter {
  let statement: OpaquePointer?
  let index: Int32
}

extension Int: SQLValue {
  package func bind(to parameter: Parameter) -> Bool {
    sqlite3_bind_int64(parameter.statement, parameter.index, Int64(self)) == SQLITE_OK
  }
}

extension Bool: SQLValue {
  package func bind(to parameter: Parameter) -> Bool { (self ? 1 : 0).bind(to: parameter) }
}

extension Date: SQLValue {
  package func bind(to parameter: Parameter) -> Bool { unixSeconds.bind(to: parameter) }
}

extension Duration: SQLValue {
  package func bind(to parameter: Parameter) -> Bool { wholeSeconds.bind(to: parameter) }
}

extension String: SQLValue {
  package func bind(to parameter: Parameter) -> Bool {
    var text = self
    return text.withUTF8 {
      sync_bind_text(parameter.statement, parameter.index, $0.baseAddress, UInt64($0.count))
        == SQLITE_OK
    }
  }
}

extension [UInt8]: SQLValue {
  package func bind(to parameter: Parameter) -> Bool {
    sync_bind_blob(parameter.statement, parameter.index, self, UInt64(count)) == SQLITE_OK
  }
}

extension Optional: SQLValue where Wrapped: SQLValue {
  package func bind(to parameter: Parameter) -> Bool {
    self?.bind(to: parameter)
      ?? (sqlite3_bind_null(parameter.statement, parameter.index) == SQLITE_OK)
  }
}
