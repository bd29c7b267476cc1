/**
 * The same small program in each language: `total` uses `LIMIT`, and `other` has nothing to do with either. A `·` marks
 * where a space or a line break may go, and a `¶` where a comment may end a line. `defines` lists every definition.
 */
export const samples = {
  "cart.ts": {
    code: `export const LIMIT = 10;¶\nexport class Cart {¶\n  total(·a: number,·b: number·) {¶\n    return Math.min(·a + b,·LIMIT·);¶\n  }\n}\nexport const other = () => 77;¶\ninterface Line { price: number }\nenum Size { Small }\n`,
    comment: "//",
    defines: "LIMIT Cart Cart.total other Line Line.price Size Size.Small",
  },
  "cart.tsx": {
    code: `const LIMIT = 10;¶\nexport function total(·a,·b·) {¶\n  return <p·title="sum">{Math.min(·a + b,·LIMIT·)}</p>;¶\n}\nfunction other() { return 77; }¶\n`,
    comment: "//",
    defines: "LIMIT total other",
  },
  "cart.js": {
    code: `const fs = require("fs");\nconst LIMIT = 10;¶\nexports.total = function (·a,·b·) {¶\n  return Math.min(·a + b,·LIMIT·);¶\n};\nCart.prototype.other = () => 77;¶\n`,
    comment: "//",
    defines: "LIMIT total Cart.other",
  },
  "cart.py": {
    code: `LIMIT = 10¶\nclass Cart:¶\n    def total(·self,·a,·b·):¶\n        self.last = a\n        return min(·a + b,·LIMIT·)¶\n\ndef other():¶\n    return 77\n`,
    comment: "#",
    defines: "LIMIT Cart Cart.total Cart.last other",
  },
  "cart.go": {
    code: `package cart\n\nconst LIMIT = 10¶\ntype Cart struct{ n int }\nfunc (c *Cart) total(·a int,·b int) int {¶\n\treturn min(·a + b,·LIMIT)¶\n}\nfunc other() int { return 77 }¶\n`,
    comment: "//",
    defines: "LIMIT Cart Cart.n Cart.total other",
  },
  "cart.rs": {
    code: `mod cart {\nconst LIMIT: u32 = 10;¶\npub fn total(·a: u32,·b: u32·) -> u32 {¶\n    min(·a + b,·LIMIT·)¶\n}\n}\nstruct Cart { n: u32 }\nimpl Cart { fn other() -> u32 { 77 } }¶\n`,
    comment: "//",
    defines: "cart cart.LIMIT cart.total Cart Cart.n Cart Cart.other",
  },
  "Cart.java": {
    code: `class Cart {¶\n  static final int LIMIT = 10;¶\n  int total(·int a,·int b·)·{¶\n    return Math.min(·a + b,·LIMIT·);¶\n  }\n  int other() { return 77; }¶\n}\n`,
    comment: "//",
    defines: "Cart Cart.LIMIT Cart.total Cart.other",
  },
  "cart.c": {
    code: `#define LIMIT 10¶\n#define CAP(x) min(x, LIMIT)¶\nint total(·int a,·int b·)·{¶\n  return CAP(·a + b·);¶\n}\nstatic int *other(void) { return 77; }¶\n`,
    comment: "//",
    defines: "LIMIT CAP total other",
  },
  "cart.cpp": {
    code: `constexpr int LIMIT = 10;¶\nint Cart::total(·int a,·int b·)·{¶\n  return std::min(·a + b,·LIMIT·);¶\n}\ntemplate <class T> T other() { return 77; }¶\n`,
    comment: "//",
    defines: "LIMIT Cart.total other",
  },
  "Cart.cs": {
    code: `class Cart {¶\n  const int LIMIT = 10;¶\n  int total(·int a,·int b·)·{¶\n    return Math.Min(·a + b,·LIMIT·);¶\n  }\n  int other => 77;¶\n}\n`,
    comment: "//",
    defines: "Cart Cart.LIMIT Cart.total Cart.other",
  },
  "cart.rb": {
    code: `class Cart¶\n  LIMIT = 10¶\n  def total(·a,·b)¶\n    fits?(·a + b·)¶\n  end\n  def fits?(n)\n    n < LIMIT\n  end\n  def other¶\n    77\n  end\nend\n`,
    comment: "#",
    defines: "Cart Cart.LIMIT Cart.total Cart.fits Cart.other",
  },
  "cart.php": {
    code: `<?php\nclass Cart {¶\n  const LIMIT = 10;¶\n  function total(·$a,·$b·)·{¶\n    return min(·$a + $b,·self::LIMIT·);¶\n  }\n}\nfunction other() { return 77; }¶\n`,
    comment: "//",
    defines: "Cart Cart.LIMIT Cart.total other",
  },
  "cart.sh": {
    code: `LIMIT=10¶\ntotal()·{¶\n  echo $((a + b)) |·head -c "$LIMIT"¶\n}\nother() { echo 77; }¶\n`,
    comment: "#",
    defines: "LIMIT total other",
  },
  "Cart.kt": {
    code: `const val LIMIT = 10¶\nclass Cart {¶\n  fun total(·a: Int,·b: Int): Int {¶\n    return minOf(·a + b,·LIMIT)¶\n  }\n}\nfun other() = Cart().total(77, 1)¶\n`,
    comment: "//",
    defines: "LIMIT Cart Cart.total other",
  },
};

export const plain = (code) => code.replace(/[·¶]/g, "");
