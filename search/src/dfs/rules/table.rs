//! Makes all that must list every rule out of one table. The calls are static, so a rule is inlined
//! into the search.

macro_rules! rules {
    ($($rule:ident, $name:literal, $module:ident::$test:ident, $about:literal;)*) => {
        /// A way to skip part of the search. None can change a count.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $(#[doc = $about] $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$rule),*];

            /// What `--prune` calls it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$rule => $name,)*
                }
            }

            /// See [`Test::pays`].
            pub(super) fn pays(self, setting: &Setting, control: &Control) -> Result<bool> {
                match self {
                    $(Self::$rule => $module::$test::pays(setting, control),)*
                }
            }
        }

        /// Each rule that is on and can cut.
        struct Tests {
            $($module: Option<$module::$test>,)*
        }

        impl Tests {
            fn new(setting: &Setting, rules: Pruning, control: &Control) -> Result<Self> {
                Ok(Self {
                    $($module: if rules.contains(Rule::$rule) {
                        Test::new(setting, control)?
                    } else {
                        None
                    },)*
                })
            }

            /// Whether any is due, going by its turn and by whether it is constant.
            fn any(&self, is_due: impl Fn(Turn, bool) -> bool) -> bool {
                $(self.$module.iter().any(|test| is_due($module::$test::TURN, test.is_constant())))||*
            }

            /// Tries those that are due, and counts a cut for the first that makes one.
            #[inline(always)]
            fn cut<C: Bits, U: Bits>(
                &self,
                is_due: impl Fn(Turn, bool) -> bool,
                window: &Window<C>,
                state: &State<C, U>,
                notes: &mut Notes,
            ) -> bool {
                $((match &self.$module {
                    Some(test) if is_due($module::$test::TURN, test.is_constant()) => {
                        let is_cut = test.cuts(window, state, notes);
                        notes.cuts[Rule::$rule] += u64::from(is_cut);
                        is_cut
                    }
                    _ => false,
                }))||*
            }
        }
    };
}

pub(super) use rules;
